//! The table of functions that a world program may call. The reference in the manual and the
//! model's instructions are made from it.

use diorama_sdk::tree::Role;

use super::{
    Function, charts, choices, controls, drawing, layout, numbers, outputs, scenes, tables, widget,
};

pub const STATE: &str = "State";
pub const CONTROLS: &str = "Controls";
const OUTPUTS: &str = "Outputs";
const CHARTS: &str = "Charts";
const LAYOUT: &str = "Layout";
pub const ROWS: &str = "Rows";
const TIME: &str = "Time";
const DRAWING: &str = "Drawing";

pub const TABLE: &[Function] = &[
    Function {
        group: STATE,
        signature: "state(initial)",
        summary: "Written as `name = state(initial)`: a variable that is stored under its name.",
        native: None,
    },
    Function {
        group: CONTROLS,
        signature: "number(label, value=0, min=None, max=None, step=None)",
        summary: "A box for a number. Returns an `int` when the number is whole and `value` is no `float`.",
        native: Some(numbers::number),
    },
    Function {
        group: CONTROLS,
        signature: "slider(label, min=0, max=100, value=None, step=None)",
        summary: "A slider. It moves in whole numbers when all its arguments are `int`.",
        native: Some(numbers::slider),
    },
    Function {
        group: CONTROLS,
        signature: "range_slider(label, min=0, max=100, value=None, step=None)",
        summary: "A slider with two handles. Returns `(low, high)`.",
        native: Some(numbers::range_slider),
    },
    Function {
        group: CONTROLS,
        signature: "rating(label, value=0, max=5)",
        summary: "Stars to click. Returns their number, 0 for none.",
        native: Some(numbers::rating),
    },
    Function {
        group: CONTROLS,
        signature: "text(label, value=\"\", placeholder=None)",
        summary: "A box for one line of text.",
        native: Some(controls::text),
    },
    Function {
        group: CONTROLS,
        signature: "textarea(label, value=\"\", placeholder=None)",
        summary: "A box for several lines of text.",
        native: Some(controls::textarea),
    },
    Function {
        group: CONTROLS,
        signature: "password(label)",
        summary: "A box that hides its text. What is typed is never stored or shown, and is gone when the world closes.",
        native: Some(controls::password),
    },
    Function {
        group: CONTROLS,
        signature: "checkbox(label, value=False)",
        summary: "A box to tick. Returns `True` or `False`.",
        native: Some(|pass, arguments| controls::flag(Role::Checkbox, pass, arguments)),
    },
    Function {
        group: CONTROLS,
        signature: "toggle(label, value=False)",
        summary: "A switch. Returns `True` or `False`.",
        native: Some(|pass, arguments| controls::flag(Role::Toggle, pass, arguments)),
    },
    Function {
        group: CONTROLS,
        signature: "select(label, options, value=None)",
        summary: "A menu. Returns the chosen option, or `None` when there are no options.",
        native: Some(|pass, arguments| choices::one(Role::Select, pass, arguments)),
    },
    Function {
        group: CONTROLS,
        signature: "radio(label, options, value=None)",
        summary: "Like `select`, with all options in view. With `required=True`, none is chosen at first.",
        native: Some(|pass, arguments| choices::one(Role::Radio, pass, arguments)),
    },
    Function {
        group: CONTROLS,
        signature: "multiselect(label, options, value=None)",
        summary: "Options to switch on and off. Returns the list of chosen ones.",
        native: Some(choices::several),
    },
    Function {
        group: CONTROLS,
        signature: "date(label, value=None)",
        summary: "A date picker, set to today unless `value` is given. Returns a `datetime.date`.",
        native: Some(controls::date),
    },
    Function {
        group: CONTROLS,
        signature: "time(label, value=\"12:00\")",
        summary: "A time of day. Returns a `datetime.time`.",
        native: Some(controls::time),
    },
    Function {
        group: CONTROLS,
        signature: "color(label, value=\"#4f46e5\")",
        summary: "A colour picker. Returns text such as `#4f46e5`.",
        native: Some(controls::color),
    },
    Function {
        group: CONTROLS,
        signature: "file(label, types=None)",
        summary: "A file picker; `types` lists endings. Returns `None`, or a dict with `name`, `size`, `hash` and, for text up to 1 MB, `text`. The file is kept in the world.",
        native: Some(controls::file),
    },
    Function {
        group: CONTROLS,
        signature: "button(label, primary=None, submits=None)",
        summary: "A button. Returns `True` for the run in which it is pressed. Unless `primary` says otherwise, it is filled if it stands alone or submits a form.",
        native: Some(controls::button),
    },
    Function {
        group: CONTROLS,
        signature: "widget(name, **args)",
        summary: "An installed plugin's widget, which keeps a state of its own. Returns its value.",
        native: Some(widget::widget),
    },
    Function {
        group: OUTPUTS,
        signature: "title(text)",
        summary: "The name of the world or of a page, shown large.",
        native: Some(outputs::title),
    },
    Function {
        group: OUTPUTS,
        signature: "heading(text)",
        summary: "The heading of a section.",
        native: Some(outputs::heading),
    },
    Function {
        group: OUTPUTS,
        signature: "show(*values, sep=None, end=None)",
        summary: "Text, or a table for a list of dicts. `print` does the same; `end` is ignored.",
        native: Some(outputs::show),
    },
    Function {
        group: OUTPUTS,
        signature: "caption(text)",
        summary: "A small grey note.",
        native: Some(outputs::caption),
    },
    Function {
        group: OUTPUTS,
        signature: "markdown(text)",
        summary: "Text with headings, emphasis, lists, quotes, code, tables and links.",
        native: Some(outputs::markdown),
    },
    Function {
        group: OUTPUTS,
        signature: "code(text, language=None)",
        summary: "Code, highlighted if `language` is Python, Rust, C, C++, SQL, shell, JSON, TOML or YAML, and otherwise plain.",
        native: Some(outputs::code),
    },
    Function {
        group: OUTPUTS,
        signature: "image(source, caption=None, width=None)",
        summary: "A picture: a PNG, JPEG, GIF, WebP or SVG file from `file` or `import`, or the text of an SVG.",
        native: Some(outputs::image),
    },
    Function {
        group: OUTPUTS,
        signature: "badge(text, kind=None)",
        summary: "A small label. `kind` is `info`, `success`, `warning`, `error` or a colour.",
        native: Some(|pass, arguments| outputs::notice(Role::Badge, pass, arguments)),
    },
    Function {
        group: OUTPUTS,
        signature: "alert(text, kind=None)",
        summary: "A message that stands out, of the same kinds.",
        native: Some(|pass, arguments| outputs::notice(Role::Alert, pass, arguments)),
    },
    Function {
        group: OUTPUTS,
        signature: "metric(label, value, unit=None, format=None, change=None, lower_is_better=None)",
        summary: "A result, shown large. `format` is a currency's sign, `%` for a fraction, or a Python format such as `,.1f` or `{:.0f} km`. `change` shows as a rise or a fall.",
        native: Some(outputs::metric),
    },
    Function {
        group: OUTPUTS,
        signature: "table(rows, columns=None, label=None, select=None, editable=None)",
        summary: "A table of dicts, lists or single values, or of a dict's entries. Rows of a state list can be corrected and deleted unless `editable=False`. With `select=True` it returns the selected row or `None`; with `select=\"many\"`, a list.",
        native: Some(tables::table),
    },
    Function {
        group: OUTPUTS,
        signature: "progress(label, fraction, total=None)",
        summary: "A bar filled to `fraction`, from 0 to 1, or to `fraction / total`.",
        native: Some(outputs::progress),
    },
    Function {
        group: CHARTS,
        signature: "bar_chart(label, data, values=None, x=None, y=None)",
        summary: "Bars. `data` is numbers, pairs, rows, a dict of numbers or of lists, or the labels of `values`. `x` and `y` name the axes and, in rows, pick the fields; `y` may list several.",
        native: Some(|pass, arguments| charts::chart("bar", pass, arguments)),
    },
    Function {
        group: CHARTS,
        signature: "line_chart(label, data, values=None, x=None, y=None)",
        summary: "Lines, from the same data as bars.",
        native: Some(|pass, arguments| charts::chart("line", pass, arguments)),
    },
    Function {
        group: CHARTS,
        signature: "area_chart(label, data, values=None, x=None, y=None)",
        summary: "Lines with the area under them filled.",
        native: Some(|pass, arguments| charts::chart("area", pass, arguments)),
    },
    Function {
        group: CHARTS,
        signature: "scatter_chart(label, data, values=None, x=None, y=None)",
        summary: "A dot for each pair of numbers.",
        native: Some(|pass, arguments| charts::chart("scatter", pass, arguments)),
    },
    Function {
        group: CHARTS,
        signature: "pie_chart(label, data, values=None, x=None, y=None)",
        summary: "Shares of a whole. Slices with one label are added up.",
        native: Some(|pass, arguments| charts::chart("pie", pass, arguments)),
    },
    Function {
        group: CHARTS,
        signature: "histogram(label, values, bins=None, x=None)",
        summary: "How many of `values` fall in each range.",
        native: Some(charts::histogram),
    },
    Function {
        group: LAYOUT,
        signature: "tabs(labels)",
        summary: "Returns a list of tabs, each to be filled under `with`.",
        native: Some(layout::tabs),
    },
    Function {
        group: LAYOUT,
        signature: "columns(n)",
        summary: "Returns a list of `n` columns, each to be filled under `with`. A list of numbers gives their widths in proportion.",
        native: Some(layout::columns),
    },
    Function {
        group: LAYOUT,
        signature: "card(title=\"\")",
        summary: "A framed group, to be filled under `with`.",
        native: Some(layout::card),
    },
    Function {
        group: LAYOUT,
        signature: "grid(columns=3)",
        summary: "Sets what is under `with` in rows of at most this many.",
        native: Some(layout::grid),
    },
    Function {
        group: LAYOUT,
        signature: "sidebar(title=\"\")",
        summary: "A column at the side, or on top in a narrow window.",
        native: Some(layout::sidebar),
    },
    Function {
        group: LAYOUT,
        signature: "expander(title, open=False)",
        summary: "A group that folds away.",
        native: Some(layout::expander),
    },
    Function {
        group: LAYOUT,
        signature: "form(title=\"\", clear=True)",
        summary: "A group whose first button submits it: only once its inputs are valid, and clearing them after. `submits=True` or `False` on a button overrides that.",
        native: Some(layout::form),
    },
    Function {
        group: LAYOUT,
        signature: "require(condition, message)",
        summary: "Unless `condition` holds: holds back a form, fails a press, or shows a warning. Returns whether it holds.",
        native: None,
    },
    Function {
        group: LAYOUT,
        signature: "page(name)",
        summary: "A screen: what is under `with`, or all up to the next `page`. The first shows until `go` leads elsewhere.",
        native: Some(layout::page),
    },
    Function {
        group: LAYOUT,
        signature: "dialog(title, open=None)",
        summary: "A window over the page, opened by `go(title)`. With `open`, it shows while that is true, and only the program can close it.",
        native: Some(layout::dialog),
    },
    Function {
        group: LAYOUT,
        signature: "go(name)",
        summary: "Goes to a page or opens a dialog.",
        native: Some(layout::go),
    },
    Function {
        group: LAYOUT,
        signature: "back()",
        summary: "Returns to the page before, or closes the dialog.",
        native: Some(layout::back),
    },
    Function {
        group: LAYOUT,
        signature: "style(accent=None, background=None, surface=None, text=None, font=None, size=None, look=None, seed=None)",
        summary: "The world's colours, font (`sans`, `serif`, `mono` or a name), size (`phone`, `tablet`, `column` or `desktop`) and painted look, in words. The user's own settings win.",
        native: Some(layout::style),
    },
    Function {
        group: ROWS,
        signature: "where(rows, *test, **equal)",
        summary: "The rows that pass a test, as `where(rows, \"amount\", \">\", 5)` or `where(rows, kind=\"Food\")`. Tests are `==`, `!=`, `<`, `<=`, `>`, `>=`, `in`, `not in`, `contains`, and `between` with a pair.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "search(rows, text)",
        summary: "The rows in which every word of `text` occurs, in any field and any case.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "order(rows, field, descending=False)",
        summary: "The rows sorted by a field, with empty cells last.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "total(rows, field=None)",
        summary: "The sum of a field, exact to the cent. Empty cells are left out.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "average(rows, field=None)",
        summary: "The mean of a field, or `None` if there is nothing to average.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "group(rows, by, field=None, how=None, period=None)",
        summary: "A dict from each value of `by`, sorted, to the total of `field` or else the count of rows. `how` may be `average`, `count`, `min` or `max`; `period` groups dates by `year`, `month` or `day`.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "column(rows, field)",
        summary: "The values of a field.",
        native: None,
    },
    Function {
        group: ROWS,
        signature: "distinct(rows, field)",
        summary: "The different values of a field, sorted, without empty ones.",
        native: None,
    },
    Function {
        group: TIME,
        signature: "today()",
        summary: "The local date.",
        native: None,
    },
    Function {
        group: TIME,
        signature: "now()",
        summary: "The local date and time, to the second.",
        native: None,
    },
    Function {
        group: TIME,
        signature: "timer(seconds=1, running=True, label=None)",
        summary: "Runs the program at this interval while the window is open. Returns the seconds since the last tick in a tick's run, and 0 in any other.",
        native: Some(drawing::timer),
    },
    Function {
        group: DRAWING,
        signature: "canvas(label, width=400, height=300, background=None)",
        summary: "A surface to draw on, scaled to fit. In the run of an event, its `click`, `right_click`, `drag` or `release` is `(x, y)`, or its `key` is text such as `a`, `left` or `space`; otherwise they are `None`.",
        native: Some(drawing::canvas),
    },
    Function {
        group: DRAWING,
        signature: "canvas.rect(x, y, width, height, fill=None, stroke=None, radius=None, thickness=None, hover=None)",
        summary: "A rectangle from its top left corner. Colours are as in CSS, or `accent`, `text`, `muted`, `wash` and `surface` from the theme. `hover` is the fill under the pointer.",
        native: Some(|pass, arguments| drawing::shape("rect", pass, arguments)),
    },
    Function {
        group: DRAWING,
        signature: "canvas.circle(x, y, radius, fill=None, stroke=None, thickness=None, hover=None)",
        summary: "A circle around its centre.",
        native: Some(|pass, arguments| drawing::shape("circle", pass, arguments)),
    },
    Function {
        group: DRAWING,
        signature: "canvas.line(x, y, x2, y2, stroke=None, thickness=None)",
        summary: "A straight line.",
        native: Some(|pass, arguments| drawing::shape("line", pass, arguments)),
    },
    Function {
        group: DRAWING,
        signature: "canvas.path(points, stroke=None, thickness=None, fill=None)",
        summary: "A line through `(x, y)` pairs or, with `fill`, a convex polygon.",
        native: Some(|pass, arguments| drawing::shape("path", pass, arguments)),
    },
    Function {
        group: DRAWING,
        signature: "canvas.text(x, y, text, fill=None, size=None, align=None, bold=None)",
        summary: "Text centred on a point, or with `align` `left` or `right` starting or ending there.",
        native: Some(|pass, arguments| drawing::shape("text", pass, arguments)),
    },
    Function {
        group: DRAWING,
        signature: "shader(source, label=None, width=400, height=300, **values)",
        summary: "A picture from WGSL: the body of a function of `uv` (0 to 1, from the top left) that returns a `vec3f` colour, or whole functions with that one last. Each value is a variable there: a number is an `f32`, a colour a `vec3f`, a list a vector or an array. So are `resolution` and `pointer` (x, y, pressed).",
        native: Some(scenes::shader),
    },
    Function {
        group: DRAWING,
        signature: "frame(model, label=None, width=400, height=300, range=None, feedback=None, step=None, restart=None, **inputs)",
        summary: "The picture that an ONNX model makes of its inputs: numbers, colours, lists and picture files. `model` is from `file`, or `\"coral\"`. With `feedback` it also gets its last output, moves on whenever `step` or an input changes, and starts anew when `restart` does.",
        native: Some(scenes::frame),
    },
];
