//! The student's own macros, and their expansion.

use std::collections::HashMap;

use super::TooLarge;
use super::preprocess::Budget;
use super::tokens::Token;

const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Macros<'a> {
    by_name: HashMap<String, Macro<'a>>,
}

struct Macro<'a> {
    parameters: Option<Vec<String>>,
    body: Vec<Token<'a>>,
}

impl<'a> Macros<'a> {
    /// `rest` is all that follows the name on the `#define` line.
    pub fn define(&mut self, name: &str, rest: &[Token<'a>]) {
        let takes_arguments = rest.first().is_some_and(|token| token.is("(") && !token.after_space);
        let closing = rest.iter().position(|token| token.is(")")).filter(|_| takes_arguments);
        let parameters = closing.map(|closing| {
            let names = rest[1..closing].iter().filter(|token| !token.is(","));
            names.map(|token| token.text.replace("...", "__VA_ARGS__")).collect()
        });
        let body = rest[closing.map_or(0, |closing| closing + 1)..].to_vec();
        self.by_name.insert(name.to_owned(), Macro { parameters, body });
    }

    pub fn undefine(&mut self, name: &str) {
        self.by_name.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn expand(
        &self,
        tokens: &[Token<'a>],
        budget: &mut Budget,
    ) -> Result<Vec<Token<'a>>, TooLarge> {
        self.expand_within(tokens, &[], budget)
    }

    /// `open` names the macros being expanded, which stand for themselves.
    fn expand_within(
        &self,
        mut rest: &[Token<'a>],
        open: &[&str],
        budget: &mut Budget,
    ) -> Result<Vec<Token<'a>>, TooLarge> {
        if open.len() > DEEPEST {
            return Err(TooLarge);
        }
        budget.spend(rest.len())?;
        let mut expanded = Vec::new();
        while let Some(token) = rest.split_off_first() {
            let found = self.by_name.get(&*token.text).filter(|_| !open.contains(&&*token.text));
            let body = match found {
                Some(Macro { parameters: None, body }) => body.clone(),
                Some(Macro { parameters: Some(parameters), body })
                    if rest.first().is_some_and(|next| next.is("(")) =>
                {
                    let mut arguments = Vec::new();
                    for argument in take_arguments(&mut rest, parameters.len()) {
                        // The empty name only counts towards the depth.
                        arguments.push(self.expand_within(
                            argument,
                            &[open, &[""]].concat(),
                            budget,
                        )?);
                    }
                    substitute(body, parameters, &arguments, budget)?
                }
                _ => {
                    expanded.push(token.clone());
                    continue;
                }
            };
            let inner = self.expand_within(&body, &[open, &[&token.text]].concat(), budget)?;
            let in_place = |part: Token<'a>| Token { text: part.text, from_macro: true, ..*token };
            expanded.extend(inner.into_iter().map(in_place));
        }
        Ok(expanded)
    }
}

/// Takes `(a, b)` from the front of `rest`. The last argument keeps any further commas.
fn take_arguments<'t, 'a>(rest: &mut &'t [Token<'a>], most: usize) -> Vec<&'t [Token<'a>]> {
    let tokens = std::mem::take(rest);
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 0 || depth == 1 && token.is(",") && arguments.len() + 1 < most {
            arguments.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth == 0 {
            *rest = &tokens[start..];
            break;
        }
    }
    arguments
}

fn substitute<'a>(
    body: &[Token<'a>],
    parameters: &[String],
    arguments: &[Vec<Token<'a>>],
    budget: &mut Budget,
) -> Result<Vec<Token<'a>>, TooLarge> {
    let mut result: Vec<Token> = Vec::new();
    for token in body {
        let mut parts = match parameters.iter().position(|name| token.is(name)) {
            Some(index) => arguments.get(index).map_or(&[][..], Vec::as_slice),
            None => std::slice::from_ref(token),
        };
        budget.spend(1 + parts.len() + parameters.len())?;
        if result.pop_if(|last| last.is("#")).is_some() {
            result.push(Token { text: "\"\"".into(), ..*token });
            continue;
        }
        if result.pop_if(|last| last.is("##")).is_some()
            && let Some(left) = result.last_mut().filter(|left| left.is_name())
            && let Some(right) = parts.split_off_first()
        {
            budget.spend(left.text.len() + right.text.len())?;
            left.text.to_mut().push_str(&right.text);
        }
        result.extend_from_slice(parts);
    }
    Ok(result)
}
