//! A BMFont file's syntax, in text or XML: both are tags with `key=value` pairs. Exporters write XML that no strict
//! parser takes, such as `letter="<"` and `letter="""`, so this is lenient in the same ways.

use std::borrow::Cow;

pub(super) struct Tag<'a> {
    pub name: &'a str,
    /// All of it, for errors.
    source: &'a str,
    pairs: Vec<(&'a str, &'a str)>,
    is_xml: bool,
}

pub(super) fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    let (mut rest, is_xml) = (text, text.trim_start().starts_with('<'));
    std::iter::from_fn(move || {
        if !is_xml {
            let line = rest.split_inclusive('\n').next()?;
            rest = &rest[line.len()..];
            return Some(Tag::read(line.trim(), false).0);
        }
        rest = rest.split_once('<')?.1;
        while let Some(comment) = rest.strip_prefix("!--") {
            rest = comment.split_once("-->")?.1.split_once('<')?.1;
        }
        let tag;
        (tag, rest) = Tag::read(rest, true);
        Some(tag)
    })
}

impl<'a> Tag<'a> {
    /// Also returns what follows it.
    fn read(text: &'a str, is_xml: bool) -> (Self, &'a str) {
        let ends_word = |character: char| character.is_whitespace() || is_xml && "/>".contains(character);
        let word =
            |text: &'a str| text.split_at(text.find(|c| ends_word(c) || c == '=').unwrap_or(text.len()));
        let ((name, mut rest), mut pairs) = (word(text), Vec::new());
        while let (key, after) = word(rest.trim_start())
            && !key.is_empty()
        {
            rest = after;
            let Some(value) = after.trim_start().strip_prefix('=') else { continue };
            let value = if is_xml { value.trim_start() } else { value };
            let (value, after) =
                match value.chars().next().filter(|&quote| quote == '"' || is_xml && quote == '\'') {
                    // It ends at a quote that ends a word.
                    Some(quote) => {
                        let inside = &value[1..];
                        let is_last = |&(at, _): &(usize, _)| {
                            inside[at + 1..].chars().next().is_none_or(|c| ends_word(c) || c == '?')
                        };
                        inside
                            .match_indices(quote)
                            .find(is_last)
                            .map_or((inside, ""), |(at, _)| (&inside[..at], &inside[at + 1..]))
                    }
                    None => value.split_at(value.find(ends_word).unwrap_or(value.len())),
                };
            pairs.push((key, value));
            rest = after;
        }
        (Self { name, source: &text[..text.len() - rest.len()], pairs, is_xml }, rest)
    }

    pub(super) fn value(&self, key: &str) -> Result<Cow<'a, str>, String> {
        let found = self.pairs.iter().find(|(known, _)| known.eq_ignore_ascii_case(key));
        let &(_, value) = found.ok_or_else(|| format!("`{:.80}` has no `{key}`", self.source))?;
        Ok(if self.is_xml && value.contains('&') { unescaped(value).into() } else { value.into() })
    }

    pub(super) fn number(&self, key: &str) -> Result<f32, String> {
        let number = self.value(key)?.trim().parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| format!("in `{:.80}`, `{key}` is not a number", self.source))
    }

    /// For a key that may be left out.
    pub(super) fn number_or(&self, key: &str, default: f32) -> Result<f32, String> {
        if self.value(key).is_ok() { self.number(key) } else { Ok(default) }
    }

    pub(super) fn count(&self, key: &str) -> Result<u32, String> {
        let number = self.number(key)?;
        (number >= 0.0)
            .then_some(number as u32)
            .ok_or_else(|| format!("in `{:.80}`, `{key}` is negative", self.source))
    }
}

fn unescaped(value: &str) -> String {
    let entity = |name: &str| match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => {
            let code = name.strip_prefix('#')?;
            char::from_u32(
                code.strip_prefix('x')
                    .map_or_else(|| code.parse(), |hex| u32::from_str_radix(hex, 16))
                    .ok()?,
            )
        }
    };
    let mut parts = value.split('&');
    parts
        .next()
        .map(String::from)
        .into_iter()
        .chain(parts.map(|part| {
            let known =
                part.split_once(';').and_then(|(name, rest)| Some(format!("{}{rest}", entity(name)?)));
            known.unwrap_or_else(|| format!("&{part}"))
        }))
        .collect()
}
