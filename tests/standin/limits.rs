//! Discord's limits. Each check adds what it finds wrong to a list.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

pub const LARGEST_FILE: usize = 10 << 20;

#[derive(Default)]
pub struct Problems(pub Vec<String>);

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The buttons or fields in a message's or form's rows.
pub fn components(body: &Value) -> impl Iterator<Item = &Value> {
    items(&body["components"]).iter().flat_map(|row| items(&row["components"]))
}

impl Problems {
    pub fn message(&mut self, body: &Value, files: &[(String, Vec<u8>)]) {
        self.size("content", &body["content"], 0..=2_000);
        self.size("embeds", &body["embeds"], 0..=10);
        let mut total = 0;
        for embed in items(&body["embeds"]) {
            total += self.size("title", &embed["title"], 0..=256)
                + self.size("description", &embed["description"], 0..=4_096)
                + self.size("footer", &embed["footer"]["text"], 0..=2_048);
            self.size("fields", &embed["fields"], 0..=25);
            for field in items(&embed["fields"]) {
                total += self.size("field name", &field["name"], 1..=256)
                    + self.size("field value", &field["value"], 1..=1_024);
            }
            if let Some(url) = embed["image"]["url"].as_str() {
                let is_sent = files.iter().any(|(name, _)| url == format!("attachment://{name}"));
                self.require(is_sent, "an embed shows a file that was not sent");
            }
        }
        self.require(total <= 6_000, "the embeds pass 6,000 characters");
        self.require(
            total > 0
                || body["content"].as_str().is_some_and(|it| !it.is_empty())
                || !files.is_empty(),
            "the message is empty",
        );
        self.size("attachments", &body["attachments"], files.len()..=files.len());
        for attachment in items(&body["attachments"]) {
            let is_picture =
                attachment["filename"].as_str().is_some_and(|name| name.ends_with(".png"));
            self.size("alt text", &attachment["description"], usize::from(is_picture)..=1_024);
        }
        self.require(
            files.iter().all(|(_, bytes)| bytes.len() <= LARGEST_FILE),
            "a file is too big",
        );

        let mentions = &body["allowed_mentions"];
        let is_narrow = items(&mentions["roles"]).is_empty() && mentions["replied_user"] != true;
        self.require(mentions["parse"] == json!([]) && is_narrow, "the message can ping");
        self.rows(body, 80);
    }

    pub fn form(&mut self, body: &Value) {
        self.size("custom_id", &body["custom_id"], 1..=100);
        self.size("title", &body["title"], 1..=45);
        self.rows(body, 45);
    }

    pub fn choices(&mut self, choices: &Value) {
        self.size("choices", choices, 0..=25);
        for choice in items(choices) {
            self.size("choice name", &choice["name"], 1..=100);
            self.size("choice value", &choice["value"], 0..=100);
        }
    }

    /// A command, a subcommand or an option.
    pub fn command(&mut self, node: &Value) {
        let name = node["name"].as_str().unwrap_or_default();
        let is_legal =
            name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c));
        self.require(is_legal, &format!("{name} is not a legal name"));
        self.size("name", &node["name"], 1..=32);
        self.size(&format!("the description of {name}"), &node["description"], 1..=100);
        self.size("options", &node["options"], 0..=25);
        self.choices(&node["choices"]);
        let has_both = node["autocomplete"] == true && !items(&node["choices"]).is_empty();
        self.require(!has_both, "an option has both choices and autocomplete");
        for bound in [&node["min_value"], &node["max_value"]] {
            self.require(
                bound.as_f64().unwrap_or(0.0).abs() < 2_f64.powi(53),
                "a bound passes 2^53",
            );
        }
        let options = items(&node["options"]);
        let in_order = options.is_sorted_by_key(|option| option["required"] != true);
        self.require(in_order, &format!("{name} has a required option after an optional one"));
        options.iter().for_each(|option| self.command(option));
    }

    fn rows(&mut self, body: &Value, longest_label: usize) {
        self.size("rows", &body["components"], 0..=5);
        for row in items(&body["components"]) {
            self.size("row", &row["components"], 1..=5);
        }
        let mut ids = HashSet::new();
        for component in components(body) {
            self.size("custom_id", &component["custom_id"], 1..=100);
            self.size("label", &component["label"], 1..=longest_label);
            self.size("value", &component["value"], 0..=4_000);
            self.require(ids.insert(component["custom_id"].to_string()), "a custom_id repeats");
        }
    }

    fn size(&mut self, what: &str, value: &Value, allowed: RangeInclusive<usize>) -> usize {
        let size = value.as_str().map_or(items(value).len(), |text| text.chars().count());
        self.require(allowed.contains(&size), &format!("{what} has size {size}, not {allowed:?}"));
        size
    }

    fn require(&mut self, holds: bool, problem: &str) {
        if !holds {
            self.0.push(problem.to_owned());
        }
    }
}
