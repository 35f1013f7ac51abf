# Answer five science questions and learn why.
title("Science quiz")
style(size="column")
questions = state([
    {"question": "Which planet has the shortest day?",
     "options": ["Mercury", "Mars", "Jupiter"], "answer": "Jupiter",
     "why": "The largest planet turns once in under ten hours."},
    {"question": "Which gas makes up most of the air?",
     "options": ["Oxygen", "Nitrogen", "Argon"], "answer": "Nitrogen",
     "why": "Dry air is 78% nitrogen, 21% oxygen and 1% argon."},
    {"question": "How many hearts does an octopus have?",
     "options": ["One", "Two", "Three"], "answer": "Three",
     "why": "Two pump blood through the gills, and one through the body."},
    {"question": "Which element has the symbol W?",
     "options": ["Tungsten", "Tin", "Titanium"], "answer": "Tungsten",
     "why": "The W comes from its other name, wolfram."},
    {"question": "Where does sound travel fastest?",
     "options": ["Air", "Steel", "Water"], "answer": "Steel",
     "why": "A stiff material passes a push on quickly: about 17 times as fast as air."},
])
answers = state([])
position = state(0)

score = len(where(answers, Right=True))
progress("Answered", min(len(answers) / len(questions), 1) if questions else 0)

if position < len(questions):
    current = questions[position]
    answered = len(answers) > position
    with card():
        caption(f"Question {position + 1} of {len(questions)}")
        heading(current["question"])
        for option in current["options"]:
            if button(option, primary=False, disabled=answered):
                right = option == current["answer"]
                answers.append({"Question": current["question"], "Answer": option, "Right": right})
        if answered:
            if answers[position]["Right"]:
                alert(f"Right. {current['why']}", "success")
            else:
                alert(f"The answer is {current['answer']}. {current['why']}", "warning")
            if button("Next", primary=True):
                position += 1
    metric("Score", score)
else:
    heading("A perfect score!" if score == len(questions) else "Finished")
    metric("Score", score, unit=f"of {len(questions)}")
    table(answers, editable=False)
    if button("Play again"):
        answers = []
        position = 0
