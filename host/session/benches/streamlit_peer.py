"""Times Streamlit's rerun of a world program. Prints the seconds of each edit and of each press.

The program is read from standard input, and its calls are respelled as Streamlit's.
"""

import re
import sys
import time

from streamlit.testing.v1 import AppTest

NAMES = {
    "title": "title",
    "text": "text_input",
    "select": "selectbox",
    "slider": "slider",
    "checkbox": "checkbox",
    "button": "button",
    "metric": "metric",
    "show": "text",
}


def respelled(program: str) -> str:
    program = re.sub(rf"\b({'|'.join(NAMES)})\(", lambda call: f"st.{NAMES[call[1]]}(", program)
    program = re.sub(r"\bnumber\((.*), ", r"st.number_input(\1, value=", program)
    program = program.replace("state(0)", "st.session_state.get('presses', 0)")
    return f"import streamlit as st\n{program}st.session_state['presses'] = presses\n"


def main() -> None:
    app = AppTest.from_string(respelled(sys.stdin.read())).run()
    for number in range(int(sys.argv[1])):
        app.text_input[0].set_value(f"name {number}")
        started = time.perf_counter()
        app.run()
        edit = time.perf_counter() - started
        app.button[0].click()
        started = time.perf_counter()
        app.run()
        print(edit, time.perf_counter() - started)
    if app.exception or app.session_state["presses"] != int(sys.argv[1]):
        sys.exit("the app did not run as it should")


main()
