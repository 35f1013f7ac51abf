# Answer five science questions and review your score.
title("Science quiz")
questions = state([
    {"question": "Which planet has the shortest day?", "options": ["Mercury", "Mars", "Jupiter"], "answer": "Jupiter"},
    {"question": "Which gas makes up most of the air?", "options": ["Oxygen", "Nitrogen", "Argon"], "answer": "Nitrogen"},
    {"question": "How many hearts does an octopus have?", "options": ["One", "Two", "Three"], "answer": "Three"},
    {"question": "Which element has the symbol W?", "options": ["Tungsten", "Tin", "Titanium"], "answer": "Tungsten"},
    {"question": "Where does sound travel fastest?", "options": ["Air", "Steel", "Water"], "answer": "Steel"},
])
answers = state([])

score = len([row for row in answers if row["Your answer"] == row["Correct answer"]])
progress("Answered", min(len(answers) / len(questions), 1) if questions else 0)

if len(answers) < len(questions):
    current = questions[len(answers)]
    with card(f"Question {len(answers) + 1} of {len(questions)}"):
        heading(current["question"])
        for option in current["options"]:
            if button(option):
                answers.append({"Question": current["question"], "Your answer": option, "Correct answer": current["answer"]})
else:
    with card("Finished"):
        heading("A perfect score!" if score == len(questions) else f"You got {score} of {len(questions)}")
        if button("Play again"):
            answers = []

if answers:
    right_column, wrong_column = columns(2)
    with right_column:
        metric("Right", score)
    with wrong_column:
        metric("Wrong", len(answers) - score)
    table(answers)
