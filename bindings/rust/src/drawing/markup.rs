//! HTML that is safe by construction: only literals become tags, and any other text is escaped.

use std::fmt::Display;

/// Well-formed HTML. A text converts to one that shows that text.
#[derive(Clone, Default)]
pub(super) struct Markup(String);

/// An element that has no content yet.
pub(super) struct Tag {
    name: &'static str,
    attributes: String,
}

pub(super) fn tag(name: &'static str) -> Tag {
    Tag { name, attributes: String::new() }
}

impl Tag {
    pub fn attribute(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes += &format!(" {name}=\"{}\"", Markup::from(value.to_string()).0);
        self
    }

    pub fn style(self, rules: &[&'static str]) -> Self {
        self.attribute("style", rules.join(";"))
    }

    pub fn with(self, content: impl Into<Markup>) -> Markup {
        let Self { name, attributes } = self;
        Markup(format!("<{name}{attributes}>{}</{name}>", content.into().0))
    }

    pub fn with_all(self, content: impl IntoIterator<Item = Markup>) -> Markup {
        self.with(Markup::from_iter(content))
    }

    pub fn empty(self) -> Markup {
        self.with("")
    }
}

impl Markup {
    /// Its length in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn into_html(self) -> String {
        self.0
    }
}

impl From<&str> for Markup {
    fn from(text: &str) -> Self {
        let mut html = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                '&' => html.push_str("&amp;"),
                '<' => html.push_str("&lt;"),
                '>' => html.push_str("&gt;"),
                '"' => html.push_str("&quot;"),
                '\0' => html.push(char::REPLACEMENT_CHARACTER),
                other => html.push(other),
            }
        }
        Self(html)
    }
}

impl From<String> for Markup {
    fn from(text: String) -> Self {
        Self::from(&*text)
    }
}

impl FromIterator<Markup> for Markup {
    fn from_iter<I: IntoIterator<Item = Markup>>(parts: I) -> Self {
        Self(parts.into_iter().map(|it| it.0).collect())
    }
}
