//! The tokens of `.kki`. Keywords and operators are told apart by their text.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
#[logos(skip r"//[^\n]*")]
pub(super) enum Token {
    #[regex("[+-]?[0-9]+")]
    Number,
    #[regex(r#""[^"\n]*""#)]
    Text,
    /// A keyword, or a name such as `r0`, `M3_1'`, `$e2` or `u5@3`.
    #[regex(r"\$?[A-Za-z][A-Za-z0-9_]*('|@[0-9]+)?")]
    Word,
    #[regex(r":=|\.\.|->|\+\+|&&|\|\||<=>|=>|<=|>=|<<|>>|>>>|[-+*/%&|^~!=<>#.,:;(){}\[\]\\]")]
    Sign,
    /// A comment that is not closed. One that is closed is skipped.
    #[token("/*", skip_comment)]
    OpenComment,
    Stray,
    End,
}

fn skip_comment(lexer: &mut Lexer<Token>) -> logos::Filter<()> {
    match lexer.remainder().find("*/") {
        Some(length) => {
            lexer.bump(length + 2);
            logos::Filter::Skip
        }
        None => logos::Filter::Emit(()),
    }
}

/// What a name with a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    /// With its arity.
    Relation(usize),
    Variable(usize),
    Tuple {
        arity: usize,
        index: u128,
    },
    TupleRegister(usize),
    SetRegister(usize),
    /// With its letter: `f`, `e` or `i`.
    Register(char),
    Atoms {
        count: usize,
        first: usize,
    },
}

impl Name {
    pub fn of(word: &str) -> Option<Self> {
        let (register, word) = word.strip_prefix('$').map_or((false, word), |rest| (true, rest));
        let letter = word.chars().next()?;
        let rest = word.get(1..)?;
        if letter == 'u' && !register {
            let (count, first) = rest.split_once('@').unwrap_or((rest, "0"));
            return Some(Self::Atoms { count: natural(count)?, first: natural(first)? });
        }
        let (arity, index) = match letter.to_ascii_lowercase() {
            's' | 'a' | 'f' | 'e' | 'i' => (1, rest),
            'r' | 'p' => (2, rest),
            _ => {
                let (arity, index) = rest.split_once('_')?;
                (natural::<u16>(arity).filter(|&arity| arity >= 3)?.into(), index)
            }
        };
        let primable = !register && "srmSRM".contains(letter);
        let index = natural(index.strip_suffix('\'').filter(|_| primable).unwrap_or(index))?;
        match (register, letter) {
            (false, 's' | 'r' | 'm') => Some(Self::Relation(arity)),
            (false, 'S' | 'R' | 'M') => Some(Self::Variable(arity)),
            (false, 'A' | 'P' | 'T') => Some(Self::Tuple { arity, index }),
            (true, 'A' | 'P' | 'T') => Some(Self::TupleRegister(arity)),
            (true, 'a' | 'p' | 't') => Some(Self::SetRegister(arity)),
            (true, 'f' | 'e' | 'i') => Some(Self::Register(letter)),
            _ => None,
        }
    }
}

fn natural<T: std::str::FromStr>(digits: &str) -> Option<T> {
    digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
}
