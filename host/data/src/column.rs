//! Decides the type of a column from all its cells, and turns them into values.

use diorama_tree::Value;

use crate::cell::{Cell, Class, Kind};
use crate::convention::{Convention, Readings, unanimous};
use crate::grid::{Line, Source};
use crate::number::{PERCENT, is_whole};
use crate::table::counted;
use crate::{DateOrder, DecimalMark, Error, Options, date};

/// The days from 1954 to 2064, as a spreadsheet numbers them.
const LIKELY_DAY_NUMBERS: std::ops::Range<f64> = 20_000.0..60_000.0;

pub(crate) struct Column<'a> {
    name: &'a str,
    position: usize,
    body: &'a [Line],
    content: Content,
}

/// A column's type, with the convention that its own cells prove.
#[derive(Clone, Copy)]
enum Content {
    Text,
    Bools,
    Numbers(Option<DecimalMark>),
    Dates(Option<DateOrder>),
}

/// What the file as a whole says about a column that does not speak for itself.
pub(crate) struct Evidence {
    decimal: Option<DecimalMark>,
    dates: Option<DateOrder>,
    source: Source,
}

impl Evidence {
    /// Columns of text do not count: `1.2` there is as likely a version as a number.
    pub fn gather(columns: &[Column], left_out: &[Line], source: Source) -> Self {
        let (mut marks, mut orders) = (Vec::new(), Vec::new());
        for column in columns {
            match column.content {
                Content::Numbers(mark) => marks.extend(mark),
                Content::Dates(order) => orders.extend(order),
                Content::Text | Content::Bools => {}
            }
        }
        let around = || left_out.iter().flat_map(|line| &line.cells);
        if marks.is_empty() {
            let proof = |cell: &Cell| cell.number()?.readings.proves::<DecimalMark>();
            marks.extend(around().filter_map(proof));
        }
        if orders.is_empty() {
            let words = around().flat_map(|cell| cell.text.split_whitespace());
            let proof = |word| date::parse(word)?.readings.proves::<DateOrder>();
            orders.extend(words.filter_map(proof));
        }
        Self {
            decimal: unanimous(marks.into_iter()),
            dates: unanimous(orders.into_iter()),
            source,
        }
    }
}

/// Why a column that might have had a type is text. The user is told, unless it is no surprise.
type WhyText = Option<String>;

impl<'a> Column<'a> {
    pub fn new(name: &'a str, position: usize, body: &'a [Line], notes: &mut Vec<String>) -> Self {
        let mut column = Self {
            name,
            position,
            body,
            content: Content::Text,
        };
        match column.classify() {
            Ok(content) => column.content = content,
            Err(Some(reason)) => notes.push(format!("Column `{name}` stays text: {reason}")),
            Err(None) => {}
        }
        column
    }

    fn cells(&self) -> impl Iterator<Item = &'a Cell> + Clone {
        self.body.iter().map(|line| line.cell(self.position))
    }

    /// The first cell that passes a test, with the number of its line.
    fn find(&self, test: impl Fn(&Cell) -> bool) -> Option<(usize, &'a Cell)> {
        let lines = self.body.iter();
        let mut cells = lines.map(|line| (line.number, line.cell(self.position)));
        cells.find(|(_, cell)| test(cell))
    }

    fn classify(&self) -> Result<Content, WhyText> {
        let (mut counts, mut texts) = (Class::ALL.map(|class| (class, 0)), 0);
        for cell in self.cells() {
            texts += usize::from(cell.is_text());
            for (class, count) in &mut counts {
                *count += usize::from(cell.kind.class() == Some(*class));
            }
        }
        let total = texts + counts.iter().map(|(_, count)| count).sum::<usize>();
        let (class, count) = counts.into_iter().max_by_key(|it| it.1).ok_or(None)?;
        if count == 0 || count * 2 < total {
            return Err(self.shared_unit());
        }
        if count < total {
            return Err(self.strays(class, total - count));
        }
        match class {
            Class::Bool => Ok(Content::Bools),
            Class::Number => {
                self.check_are_quantities()?;
                let mark = self.proven(|cell| cell.number()?.readings.proves())?;
                Ok(Content::Numbers(mark))
            }
            Class::Date => {
                let order = self.proven(|cell| cell.moment()?.readings.proves())?;
                Ok(Content::Dates(order))
            }
        }
    }

    fn strays(&self, class: Class, count: usize) -> WhyText {
        let is_stray = |cell: &Cell| cell.kind.class().map_or(cell.is_text(), |it| it != class);
        let (line, cell) = self.find(is_stray)?;
        let expected = match class {
            Class::Bool => "true or false",
            Class::Number => "a number",
            Class::Date => "a date",
        };
        let mut reason = format!("`{}` on line {line} is not {expected}", cell.text);
        if let Some((line, cell)) = self.find(|it| is_stray(it) && !std::ptr::eq(it, cell)) {
            reason += &format!(", nor is `{}` on line {line}", cell.text);
        }
        if count > 2 {
            reason += &format!(", and there are {} more", count - 2);
        }
        Some(reason)
    }

    /// Tells of a column such as `12 kg`, `7 kg`, which the user may expect to add up.
    fn shared_unit(&self) -> WhyText {
        let unit = |cell: &'a Cell| {
            let (amount, unit) = cell.text.rsplit_once(' ')?;
            matches!(Kind::of(amount), Kind::Number(_)).then_some(unit)
        };
        let mut units = self.cells().filter(|cell| cell.is_text()).map(unit);
        let first = units.next()??;
        let is_shared = units.all(|unit| unit == Some(first));
        is_shared.then(|| format!("its numbers have the unit `{first}`; move it to the header"))
    }

    /// Rules out codes, phone numbers, and amounts that cannot be added to each other.
    fn check_are_quantities(&self) -> Result<(), WhyText> {
        let numbers = self.cells().filter_map(Cell::number);
        let is_measured = numbers.clone().any(|number| {
            let mut readings = number.readings.all();
            number.unit.is_some() || readings.any(|it| it < 0.0 || it.fract() != 0.0)
        });
        if let Some((line, cell)) = self.find(|cell| matches!(cell.kind, Kind::Code)) {
            let reason = format!("`{}` on line {line} is written as a code", cell.text);
            return Err(is_measured.then_some(reason));
        }
        if !is_measured && numbers.clone().any(|number| number.is_dialable) {
            return Err(None);
        }
        let Some(unit) = numbers.clone().find_map(|number| number.unit) else {
            return Ok(());
        };
        let differs = |cell: &Cell| match cell.number() {
            Some(number) if number.unit.is_some() => number.unit != Some(unit),
            // A bare 5 among percentages could be 5% or 500%.
            Some(number) => *unit == PERCENT && number.readings.all().any(|it| it != 0.0),
            None => false,
        };
        match self.find(differs) {
            Some((line, Cell { text, .. })) => Err(Some(format!(
                "`{text}` on line {line} is not in {unit}, as other values are"
            ))),
            None => Ok(()),
        }
    }

    /// The convention that the column's cells prove. They must not prove both.
    fn proven<C: Convention>(&self, proof: fn(&Cell) -> Option<C>) -> Result<Option<C>, WhyText> {
        let witnesses = C::BOTH.map(|convention| {
            let (line, cell) = self.find(|cell| proof(cell) == Some(convention))?;
            let habit = convention.describe();
            Some((
                convention,
                format!("`{}` on line {line} has {habit}", cell.text),
            ))
        });
        match witnesses {
            [Some((_, one)), Some((_, other))] => Err(Some(format!("{one}, but {other}"))),
            [one, other] => Ok(one.or(other).map(|(convention, _)| convention)),
        }
    }

    /// The name and the cells of a column of numbers. As codes, `1.10` and `1.1` differ.
    pub fn written_numbers(&self) -> Option<(String, Vec<String>)> {
        let cells = || self.cells().map(|it| it.text.clone()).collect();
        matches!(self.content, Content::Numbers(_)).then(|| (self.name.to_owned(), cells()))
    }

    pub fn values(
        &self,
        options: &Options,
        evidence: &Evidence,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Value>, Error> {
        let values = match self.content {
            Content::Text => return Ok(self.cells().map(|it| it.text.as_str().into()).collect()),
            Content::Bools => self.bools(),
            Content::Numbers(proven) => {
                self.note_overruled(proven, options.decimal, notes);
                let known = proven.or(options.decimal).or(evidence.decimal);
                self.numbers(self.decimal_mark(known, evidence.source, notes)?, notes)
            }
            Content::Dates(proven) => {
                self.note_overruled(proven, options.dates, notes);
                let known = proven.or(options.dates).or(evidence.dates);
                self.dates(self.date_order(known, notes)?)
            }
        };
        let is_placeholder = |cell: &Cell| matches!(cell.kind, Kind::Placeholder);
        if let Some((line, Cell { text, .. })) = self.find(is_placeholder) {
            let count = self.cells().filter(|cell| is_placeholder(cell)).count();
            let (name, cells) = (self.name, counted(count, "cell"));
            notes.push(format!(
                "Column `{name}`: read {cells} as empty, such as `{text}` on line {line}"
            ));
        }
        Ok(values)
    }

    fn note_overruled<C: Convention>(
        &self,
        proven: Option<C>,
        chosen: Option<C>,
        notes: &mut Vec<String>,
    ) {
        if let Some((proven, chosen)) = proven.zip(chosen)
            && proven != chosen
        {
            let (name, habit) = (self.name, proven.describe());
            notes.push(format!("Column `{name}` can only be read with {habit}"));
        }
    }

    fn note_assumed(&self, cell: &Cell, convention: impl Convention, notes: &mut Vec<String>) {
        let (name, text, habit) = (self.name, &cell.text, convention.describe());
        notes.push(format!("Column `{name}`: read `{text}` with {habit}"));
    }

    fn decimal_mark(
        &self,
        known: Option<DecimalMark>,
        source: Source,
        notes: &mut Vec<String>,
    ) -> Result<DecimalMark, Error> {
        let is_ambiguous = |cell: &Cell| cell.number().is_some_and(|it| it.readings.is_ambiguous());
        let (None, Some((line, cell))) = (known, self.find(is_ambiguous)) else {
            return Ok(known.unwrap_or(DecimalMark::Point));
        };
        // Spreadsheets separate with semicolons where the comma is the decimal mark. The reverse
        // does not hold for `1.234`, since programs write semicolons with points too.
        let with_comma = self.find(|cell| is_ambiguous(cell) && cell.text.contains(','));
        let mark = match source {
            Source::Delimited(b',') => DecimalMark::Point,
            Source::Delimited(b';') if with_comma.is_some() => DecimalMark::Comma,
            _ => {
                return Err(Error::AmbiguousDecimal {
                    line,
                    column: self.name.to_owned(),
                    value: cell.text.clone(),
                });
            }
        };
        if let Some((_, Cell { text, .. })) = with_comma {
            let role = match mark {
                DecimalMark::Point => "thousands",
                DecimalMark::Comma => "decimals",
            };
            let name = self.name;
            notes.push(format!(
                "Column `{name}`: took the comma in `{text}` to separate {role}"
            ));
        }
        Ok(mark)
    }

    fn date_order(
        &self,
        known: Option<DateOrder>,
        notes: &mut Vec<String>,
    ) -> Result<DateOrder, Error> {
        let is_ambiguous = |cell: &Cell| cell.moment().is_some_and(|it| it.readings.is_ambiguous());
        let (None, Some((line, cell))) = (known, self.find(is_ambiguous)) else {
            return Ok(known.unwrap_or(DateOrder::DayFirst));
        };
        // The countries that write dates with points put the day first.
        let after_digits = cell.text.trim_start_matches(|it: char| it.is_ascii_digit());
        if after_digits.starts_with('.') {
            self.note_assumed(cell, DateOrder::DayFirst, notes);
            return Ok(DateOrder::DayFirst);
        }
        Err(Error::AmbiguousDates {
            line,
            column: self.name.to_owned(),
            value: cell.text.clone(),
        })
    }

    fn bools(&self) -> Vec<Value> {
        let value = |cell: &Cell| match cell.kind {
            Kind::Bool(flag) => Value::Bool(flag),
            _ => Value::None,
        };
        self.cells().map(value).collect()
    }

    fn numbers(&self, mark: DecimalMark, notes: &mut Vec<String>) -> Vec<Value> {
        let numbers = self.read(|cell| Some(cell.number()?.readings), mark);
        let name = self.name;
        if self
            .cells()
            .any(|it| it.number().is_some_and(|it| it.unit == Some(&PERCENT)))
        {
            notes.push(format!(
                "Column `{name}`: read percentages as fractions (50% is 0.5)"
            ));
        }
        if are_day_numbers(name, numbers.iter().flatten().copied()) {
            notes.push(format!(
                "Column `{name}` holds numbers; if they are days, format them as dates in the \
                 spreadsheet and save it again"
            ));
        }
        let are_whole = numbers.iter().flatten().all(|&number| is_whole(number));
        let value = |number| match number {
            Some(number) if are_whole => Value::Int(number as i64),
            Some(number) => Value::Float(number),
            None => Value::None,
        };
        numbers.into_iter().map(value).collect()
    }

    fn dates(&self, order: DateOrder) -> Vec<Value> {
        let with_time = self.cells().filter_map(Cell::moment).any(|it| it.has_time);
        let moments = self.read(|cell| Some(cell.moment()?.readings), order);
        let value = |moment: Option<_>| moment.map(|it| date::to_value(it, with_time));
        moments
            .into_iter()
            .map(|it| value(it).unwrap_or_default())
            .collect()
    }

    fn read<T: Copy + PartialEq>(
        &self,
        readings: fn(&Cell) -> Option<Readings<T>>,
        convention: impl Convention,
    ) -> Vec<Option<T>> {
        self.cells()
            .map(|cell| readings(cell)?.under(convention))
            .collect()
    }
}

/// Whether numbers look like dates that lost their format. They are not converted, because
/// nothing tells whether they count from 1900 or from 1904.
fn are_day_numbers(name: &str, mut numbers: impl Iterator<Item = f64> + Clone) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|it: char| !it.is_alphabetic());
    let is_named = words.any(|word| ["date", "datum", "fecha", "timestamp"].contains(&word));
    let is_round = |number: f64| (number - number.round()).abs() < 0.01;
    let are_seconds = numbers.clone().all(|days| is_round(days * 86_400.0))
        && numbers.clone().any(|days| !is_round(days * 10_000.0));
    (is_named || are_seconds) && numbers.all(|days| LIKELY_DAY_NUMBERS.contains(&days))
}
