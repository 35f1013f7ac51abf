//! Signs that a program is not what was asked for: particulars of the request that it does not use,
//! and particulars of an example that it does.

use crate::python::input_call;
use crate::words::{numbers, stems};

/// Words that stand alone between commas and ask for nothing.
const FILLERS: &str = "please thanks thank you too also etc hi hello hey so ok well again ideally a an the \
    my me it is its all both each of i d m ll ve";

/// Constants that many formulas have of themselves.
const EVERYDAY: &[f64] = &[
    0.0, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 7.0, 8.0, 9.0, 10.0, 12.0, 24.0, 30.0, 52.0, 60.0, 100.0,
    365.0, 1000.0,
];

/// How alike two stems must be, from 0 to 1, to be one word that was misspelt.
const MIN_LIKENESS: f64 = 0.82;

/// The numbers, names and listed items of `request` that `program` has in no form.
pub fn unused(request: &str, program: &str) -> Vec<String> {
    let (literals, known) = (numbers(&program.replace(',', " ")), stems(program));
    let is_used = |number: &f64| {
        let forms = [1.0, 0.01, 60.0, 1000.0].map(|by| number * by);
        let shifted = [
            1.0 + number / 100.0,
            1.0 - number / 100.0,
            number + 1.0,
            number - 1.0,
        ];
        let has = |form: &f64| literals.iter().any(|it| (it - form).abs() < 1e-9);
        *number <= 1.0 && number.fract() == 0.0 || forms.iter().chain(&shifted).any(has)
    };
    let fillers = stems(FILLERS);
    let is_missing = |phrase: &&str| {
        let wanted = &stems(phrase) - &fillers;
        let is_known = |stem: &String| {
            known
                .iter()
                .any(|it| strsim::jaro_winkler(it, stem) >= MIN_LIKENESS)
        };
        !wanted.is_empty() && !wanted.iter().any(is_known)
    };
    let sentences = || request.split(['.', '?', '!', '\n']);
    let names = sentences()
        .flat_map(|it| it.split_whitespace().skip(1))
        .filter(|it| it.starts_with(char::is_uppercase));
    let items = sentences()
        .flat_map(|it| it.split([',', ':']).skip(1))
        .flat_map(|it| it.split(" and "))
        .filter(|it| it.split_whitespace().count() <= 2);
    let unused_numbers = numbers(request).into_iter().filter(|it| !is_used(it));
    let phrases = names
        .chain(items)
        .filter(is_missing)
        .map(|it| it.trim().to_owned());
    unused_numbers
        .map(|it| it.to_string())
        .chain(phrases)
        .collect()
}

/// The constants that `program` computes with and only the request of an example accounts for.
pub fn copied(request: &str, program: &str, example: &str) -> usize {
    let formulas = program
        .lines()
        .filter(|line| input_call(line).is_none() && line.contains(['*', '/', '+', '-']));
    let constants: Vec<_> = formulas
        .flat_map(|line| numbers(&line.replace(',', " ")))
        .collect();
    let is_copied = |it: &&f64| {
        constants.contains(it) && !EVERYDAY.contains(it) && !numbers(request).contains(it)
    };
    numbers(example).iter().filter(is_copied).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_out_is_found_however_the_rest_is_spelt() {
        let request = "Fares for Oslo at 2,5 a km plus 12% and a fee of 40, with bus, trane and ferry, please";
        let program = "way = select(\"Way\", [\"Bus\", \"Train\"])\nfare = km * 2.5 * 1.12\n";
        assert_eq!(unused(request, program), ["40", "Oslo", "ferry"]);
        assert_eq!(copied(request, program, "a rise of 1.12 on 2.5 or 77"), 1);
    }
}
