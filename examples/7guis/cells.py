# A spreadsheet whose formulas follow the cells that they use.
title("Cells")
style(size="desktop")
formulas = state({})
address = state("A0")
letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
values = {}


def is_address(token):
    return re.fullmatch(r"[A-Z][1-9]?\d", token) is not None


def is_number(token):
    return re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", token) is not None


def take(tokens, *expected):
    if tokens and tokens[0] in expected:
        return tokens.pop(0)
    return None


def number_in(cell):
    value = value_of(cell)
    if isinstance(value, str) and value:
        raise ValueError(value if value.startswith("#") else "#NOT A NUMBER")
    return value or 0


def sum_of(first, last):
    left, right = sorted([first[0], last[0]])
    top, bottom = sorted([int(first[1:]), int(last[1:])])
    cells = [c for c in formulas if left <= c[0] <= right and top <= int(c[1:]) <= bottom]
    # Headings may lie in a range, so plain text is passed over.
    return sum([number_in(c) for c in cells if formulas[c][0] == "=" or is_number(formulas[c])])


def factor(tokens):
    token = tokens.pop(0) if tokens else ""
    if token == "-":
        return -factor(tokens)
    if is_number(token):
        return float(token)
    if is_address(token):
        return number_in(token)
    if token == "(":
        value = expression(tokens)
        if take(tokens, ")"):
            return value
    if token == "SUM" and len(tokens) >= 5:
        opening, first, colon, last, closing = [tokens.pop(0) for _ in range(5)]
        if opening + colon + closing == "(:)" and is_address(first) and is_address(last):
            return sum_of(first, last)
    raise ValueError("#BAD FORMULA")


def term(tokens):
    value = factor(tokens)
    while sign := take(tokens, "*", "/"):
        value = value * factor(tokens) if sign == "*" else value / factor(tokens)
    return value


def expression(tokens):
    value = term(tokens)
    while sign := take(tokens, "+", "-"):
        value = value + term(tokens) if sign == "+" else value - term(tokens)
    return value


def evaluate(formula):
    if not formula.startswith("="):
        return float(formula) if is_number(formula) else formula
    tokens = re.findall(r"[A-Z]+\d*|[\d.]+|\S", formula[1:].upper())
    try:
        value = expression(tokens)
        return "#BAD FORMULA" if tokens else value
    except ZeroDivisionError:
        return "#DIVIDED BY 0"
    except RecursionError:
        return "#TOO DEEP"
    except ValueError as error:
        return str(error)


def value_of(cell):
    if cell not in values:
        # A formula that leads back to this cell finds the mark instead of a value.
        values[cell] = "#CYCLE"
        values[cell] = evaluate(formulas.get(cell, ""))
    return values[cell]


def shown(cell):
    value = value_of(cell) if cell in formulas else ""
    return value if isinstance(value, str) else f"{value:.12g}"


cell_column, formula_column, value_column = columns([1, 4, 2])
with cell_column:
    address = text("Cell", address)
cell = address.strip().upper()
valid = require(is_address(cell), "A cell is a letter and a row from 0 to 99, such as B7.")
with formula_column:
    stored = formulas.get(cell, "")
    formula = text("Formula", stored, placeholder="=sum(A0:B3) * 2", disabled=not valid)
    if formula != stored:
        formulas[cell] = formula
        if not formula:
            del formulas[cell]

blank = {letter: "" for letter in letters}
sheet = [{"Row": row, **blank} for row in range(100)]
# Going from the top down keeps the recursion shallow in a long column of running totals.
for row, letter in sorted([(int(filled[1:]), filled[0]) for filled in formulas]):
    sheet[row][letter] = shown(f"{letter}{row}")
with value_column:
    metric("Value", shown(cell))

selected_row = state(None)
selected = table(sheet, label="Sheet", select=True)
row = selected["Row"] if selected else None
if row != selected_row:
    selected_row = row
    if selected:
        address = f"{cell[0] if valid else 'A'}{row}"
