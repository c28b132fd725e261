//! GLSL as text: one source for GL and GLES, and the driver's errors in the user's terms.

const GL_HEADER: &str = "#version 330 core\n";
const GLES_HEADER: &str = "#version 300 es\n";
const GLES_PRECISION: &str = "precision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";

/// Gives `source` the right header, and keeps its line numbers.
pub(super) fn prepare(source: &str, gles: bool) -> String {
    let code = without_comments(source);
    let mut lines: Vec<String> = code.lines().map(at_full_precision).collect();
    // The precision statements must follow every `#extension`, and stand outside any `#if`.
    let (mut depth, mut after_extension, mut start) = (0, false, 0);
    for (index, line) in lines.iter_mut().enumerate() {
        match line.trim_start().strip_prefix('#').and_then(|directive| words(directive).next()) {
            Some("version") => line.clear(),
            Some("extension") => after_extension = true,
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") => depth -= 1,
            _ => {}
        }
        if depth == 0 && std::mem::take(&mut after_extension) {
            start = index + 1;
        }
    }
    if gles {
        lines.insert(start, format!("{GLES_PRECISION}#line {}", start + 1));
    }
    format!("{}#line 1\n{}\n", if gles { GLES_HEADER } else { GL_HEADER }, lines.join("\n"))
}

/// Desktop GL ignores a lower default precision, so GLES must too, for the same picture.
fn at_full_precision(line: &str) -> String {
    let lowers = |statement: &&str| words(statement).next() == Some("precision") && !statement.contains('#');
    let raised = |statement: &str| statement.replace("mediump", "highp").replace("lowp", "highp");
    line.split_inclusive(';')
        .map(|statement| Some(statement).filter(lowers).map_or(statement.into(), raised))
        .collect()
}

fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Some drivers refuse anything but ASCII, even in a comment. Line breaks stay.
fn without_comments(source: &str) -> String {
    let (mut code, mut rest) = (String::new(), source);
    while let Some(next) = rest.chars().next() {
        let length = match rest.get(..2) {
            Some("//") => rest.find('\n').unwrap_or(rest.len()),
            Some("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => next.len_utf8(),
        };
        match next {
            '/' if length > 1 => code.extend(std::iter::once(" ").chain(rest[..length].matches('\n'))),
            ' '..='~' | '\n' => code.push(next),
            _ => code.push(if next.is_whitespace() { ' ' } else { '?' }),
        }
        rest = &rest[length..];
    }
    code
}

/// Every global that `source` declares with `qualifier`, also those that the compiler drops as unused.
/// An array gives each of its elements, or `name[]` if its length is not a plain number.
pub(super) fn declared(source: &str, qualifier: &str) -> Vec<String> {
    let (code, mut depth) = (without_comments(source), 0);
    let mut globals = String::new();
    for character in code
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .flat_map(|line| line.chars().chain([' ']))
    {
        depth += i32::from("({".contains(character)) - i32::from(")}".contains(character));
        match character {
            '}' if depth == 0 => globals.push(';'),
            _ if depth == 0 => globals.push(character),
            _ => {}
        }
    }
    let statements = globals.split(';').filter(|statement| words(statement).any(|word| word == qualifier));
    let mut names = Vec::new();
    for declarator in statements.flat_map(|statement| statement.split(',')) {
        let mut parts = declarator.split('=').take(1).flat_map(|left| left.split(['[', ']']));
        let Some(name) = parts.next().and_then(|part| words(part).next_back()) else { continue };
        match parts.next().map(|length| length.trim().parse::<u8>()) {
            None => names.push(name.into()),
            Some(Ok(length)) => names.extend((0..length).map(|index| format!("{name}[{index}]"))),
            Some(Err(_)) => names.push(format!("{name}[]")),
        }
    }
    names
}

/// The inputs that `fragment` may use and `vertex` never mentions. Some drivers link those, and feed them zeros.
pub(super) fn unwritten_inputs(vertex: &str, fragment: &str) -> Vec<String> {
    let mentions =
        |source: &str, name: &str| words(&without_comments(source)).filter(|word| *word == name).count();
    let mut inputs = declared(fragment, "in");
    inputs.retain(|name| {
        !name.starts_with("gl_") && mentions(fragment, name) > 1 && mentions(vertex, name) == 0
    });
    inputs
}

/// `source` with a prefix on each mention of `name` that `renames` picks by the words before it in its statement.
fn renamed(source: &str, name: &str, renames: impl Fn(&str) -> bool) -> String {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut code = String::new();
    for word in without_comments(source).split_inclusive(|c| !is_part(c)) {
        if word.trim_end_matches(|c| !is_part(c)) == name
            && renames(code.rsplit(';').next().unwrap_or_default())
        {
            code.push_str("pageflip_");
        }
        code.push_str(word);
    }
    code
}

/// `fragment`, less its declarations of an `input`. It still compiles if the preprocessor leaves no use of that.
pub(super) fn without_input(fragment: &str, input: &str) -> String {
    renamed(fragment, input, |before| !before.contains('{') && words(before).any(|word| word == "in"))
}

/// `fragment`, for drawing a mask: it discards where `output` is less than half covered.
pub(super) fn for_a_mask(fragment: &str, output: &str) -> String {
    let renamed = renamed(fragment, "main", |_| true);
    format!("{renamed}\nvoid main() {{ pageflip_main(); if ({output}.a < 0.5) discard; }}")
}

/// Rewrites each message of a compiler's log as `line N: message`.
pub(super) fn explain(log: &str) -> String {
    let lines = log.lines().map(|line| line.trim_matches(['\0', ' ', '\r'])).filter(|line| !line.is_empty());
    let explained =
        lines.map(|line| locate(line).map_or(line.into(), |(number, text)| format!("line {number}: {text}")));
    explained.collect::<Vec<String>>().join("\n")
}

/// Mesa writes `0:12(5): …`, NVIDIA `0(12) : …`, and AMD, Apple and ANGLE `ERROR: 0:12: …`.
fn locate(message: &str) -> Option<(u32, &str)> {
    let rest = message.trim_start_matches("ERROR: ").trim_start_matches("WARNING: ");
    let rest = rest.strip_prefix('0')?.strip_prefix([':', '('])?;
    let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    Some((number.parse().ok()?, rest.split_once(':')?.1.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_vendors_log_gives_the_line() {
        let log = "0:12(5): error: a\n0(7) : error C1008: b\nERROR: 0:3: c\nlinking failed\n\0";
        assert_eq!(explain(log), "line 12: error: a\nline 7: error C1008: b\nline 3: c\nlinking failed");
    }

    #[test]
    fn the_header_is_replaced_and_no_line_moves() {
        let source = "/* é\n*/ # version 450\n#extension X : enable\nprecision lowp int;float\u{a0}a = 1.0 / 2.0; // ü\n";
        let (top, rest) = (
            "#line 1\n \n\n#extension X : enable\n",
            "#line 4\nprecision highp int;float a = 1.0 / 2.0;  \n",
        );
        assert_eq!(prepare(source, true), [GLES_HEADER, top, GLES_PRECISION, rest].concat());
    }

    #[test]
    fn declarations_are_found_outside_comments() {
        let source = "uniform\nhighp float a, b[2], c[N];\n// uniform int d;\nvoid f(in int e) { e; }\nuniform vec2 g = vec2(1, 2); flat in vec2 h;";
        assert_eq!(declared(source, "uniform"), ["a", "b[0]", "b[1]", "c[]", "g"]);
        assert_eq!(declared(source, "in"), ["h"]);
    }
}
