//! Uses another plugin's service, and knows nothing of Diorama.

use test::plugins::shelf;

wit_bindgen::generate!({ path: "../wit", world: "consumer" });

struct Consumer;

impl Guest for Consumer {
    fn sum(numbers: Vec<i32>) -> (i32, u32, u32) {
        let tally = shelf::Tally::new(0);
        let sum = numbers.into_iter().fold(0, |_, it| tally.add(it));
        let before = shelf::live_tallies();
        drop(tally);
        (sum, before, shelf::live_tallies())
    }

    fn fetch(path: String) -> Result<String, String> {
        shelf::read(&path)
    }
}

export!(Consumer);
