//! Blanks out secrets that a server sends back, however the reply is cut into pieces.

#[derive(Default)]
pub struct Mask {
    pub secrets: Vec<Vec<u8>>,
    /// The end of what has come so far, while it could be the start of a secret.
    held: Vec<u8>,
}

impl Mask {
    /// The length stays the same, so a stated length still holds.
    pub fn hide(&self, bytes: &mut [u8]) {
        for secret in &self.secrets {
            let starts: Vec<_> = memchr::memmem::find_iter(bytes, secret).collect();
            starts
                .into_iter()
                .for_each(|at| bytes[at..][..secret.len()].fill(b'*'));
        }
    }

    /// What can be passed on, now that `piece` has come.
    pub fn pass(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.held, piece].concat();
        self.hide(&mut bytes);
        let begun = |secret: &Vec<u8>| {
            (1..secret.len()).rfind(|length| bytes.ends_with(&secret[..*length]))
        };
        let held = self.secrets.iter().filter_map(begun).max().unwrap_or(0);
        self.held = bytes.split_off(bytes.len() - held);
        bytes
    }

    pub fn finish(self) -> Vec<u8> {
        self.held
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_wherever_the_pieces_are_cut() {
        let text = b"a ssecret, a secretsecret, a secre";
        for size in 1..text.len() {
            let mut mask = Mask {
                secrets: vec![b"secret".to_vec()],
                ..Mask::default()
            };
            let mut passed: Vec<_> = text
                .chunks(size)
                .flat_map(|piece| mask.pass(piece))
                .collect();
            passed.extend(mask.finish());
            assert_eq!(passed, b"a s******, a ************, a secre");
        }
    }
}
