//! The user's answers to what a file leaves open.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// How to read `01/02/2024` in a column that does not show its order.
    pub dates: Option<DateOrder>,
    /// How to read `1.234` and `1,234` in a column that does not show its decimal mark.
    pub decimal: Option<DecimalMark>,
    /// The sheet of a workbook. Other files ignore it.
    pub sheet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}
