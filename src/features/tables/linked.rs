//! Following a table's links as one person, and keeping secret tables out of what is posted.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::slice::from_ref;

use super::visible::{Links, VisibleTables};
use crate::command::Result;
use crate::table::{LinkedTables, StoredTable, TableName, with_links_replaced};

/// The names in links that lead this person to a secret table.
#[derive(Clone, Debug, Default)]
pub struct Secrets(pub BTreeSet<TableName>);

impl Secrets {
    pub fn of(linked: &LinkedTables) -> Self {
        let secret = linked.links().filter(|(_, stored)| stored.info.is_secret());
        Self(secret.map(|(name, _)| name.clone()).collect())
    }

    /// A row's text as the channel may see it.
    pub fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() {
            return text.into();
        }
        with_links_replaced(text, |link| self.0.contains(&link.table).then(|| "[[…]]".into()))
            .into()
    }
}

impl VisibleTables<'_> {
    /// Loads all that `root` leads to.
    pub async fn linked(&mut self, root: StoredTable) -> Result<LinkedTables> {
        let links = self.links_for(from_ref(&root)).await?;
        self.linked_by(&links, root).await
    }

    pub async fn linked_by(&mut self, links: &Links, root: StoredTable) -> Result<LinkedTables> {
        let (mut linked, mut followed) = (LinkedTables::new(root), 0);
        while let Some(table) = linked.tables().get(followed).map(|it| it.table.clone()) {
            for name in table.links() {
                let Some(info) = links.follow(name) else { continue };
                let place = match linked.tables().iter().position(|it| it.info.id == info.id) {
                    Some(place) => place,
                    None => linked.add(self.transaction.load_table(info.clone()).await?),
                };
                linked.link(name.clone(), place);
            }
            followed += 1;
        }
        Ok(linked)
    }
}
