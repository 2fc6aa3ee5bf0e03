//! Following a table's links as one person, and keeping secret tables out of what is posted.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::slice::from_ref;

use super::access::is_secret;
use super::desk::{Desk, Links};
use crate::app::Result;
use crate::store::tables::{Entry, Stored};
use crate::table::{Library, Style, TableName, Volume, with_links_replaced};

/// A table, and what its own links lead to.
#[derive(Clone, Debug)]
pub struct View {
    pub stored: Stored,
    /// The links that lead this person nowhere.
    pub missing: Vec<TableName>,
    pub secrets: Secrets,
    /// Whether a draw might never finish. Only [`Desk::view`] looks far enough to tell.
    pub is_endless: bool,
}

/// The names in links that lead this person to a secret table.
#[derive(Clone, Debug, Default)]
pub struct Secrets(BTreeSet<TableName>);

impl Secrets {
    /// A row's text as the channel may see it.
    pub fn masked<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.0.is_empty() {
            return text.into();
        }
        with_links_replaced(text, |link| self.0.contains(&link.table).then(|| "[[…]]".into()))
            .into()
    }
}

/// A table with every table that a draw from it can reach.
pub struct Linked {
    pub library: Library,
    /// By place in the library.
    pub entries: Vec<Entry>,
    pub secrets: Secrets,
    /// Whether someone who may not see a secret table could have put in a link to it.
    pub has_distrusted_link: bool,
}

impl Linked {
    pub fn has_deck(&self) -> bool {
        self.entries.iter().any(|entry| entry.summary.style == Style::Deck)
    }

    pub fn is_secret(&self, place: usize) -> bool {
        is_secret(&self.entries[place])
    }

    pub fn root(&self) -> &Volume {
        &self.library.volumes()[Library::ROOT]
    }
}

impl Desk<'_> {
    pub async fn view(&mut self, stored: Stored) -> Result<View> {
        let links = self.links_for(from_ref(&stored)).await?;
        if stored.table.links().is_empty() {
            return Ok(links.view(stored));
        }
        let linked = self.linked_by(&links, stored.clone()).await?;
        // The view may be posted, and a loop through a secret table tells of its odds.
        let may_tell = is_secret(&stored.entry) || linked.secrets.0.is_empty();
        let is_endless =
            may_tell && self.call.quick(move || linked.library.might_not_finish()).await?;
        Ok(View { is_endless, ..links.view(stored) })
    }

    /// Loads all that `root` leads to.
    pub async fn linked(&mut self, root: Stored) -> Result<Linked> {
        let links = self.links_for(from_ref(&root)).await?;
        self.linked_by(&links, root).await
    }

    async fn linked_by(&mut self, links: &Links, root: Stored) -> Result<Linked> {
        let (entry, root) = into_volume(root);
        let (mut library, mut entries) = (Library::new(root), vec![entry]);
        let mut secrets = Secrets::default();
        let (mut followed, mut has_distrusted_link) = (0, false);
        while let Some(table) = library.volumes().get(followed).map(|it| it.table.clone()) {
            for name in table.links() {
                let Some(entry) = links.follow(name) else { continue };
                let place = match entries.iter().position(|known| known.is(entry)) {
                    Some(place) => place,
                    None => {
                        let (entry, volume) = into_volume(self.load(entry.clone()).await?);
                        entries.push(entry);
                        library.add(volume)
                    }
                };
                library.link(name.clone(), place);
                secrets.0.extend(is_secret(entry).then(|| name.clone()));
                has_distrusted_link |= self.viewer.distrusts_link(&entries[followed], entry);
            }
            followed += 1;
        }
        Ok(Linked { library, entries, secrets, has_distrusted_link })
    }
}

impl Links {
    pub fn view(&self, stored: Stored) -> View {
        let (mut missing, mut secrets) = (Vec::new(), Secrets::default());
        for name in stored.table.links() {
            match self.follow(name) {
                Some(entry) => secrets.0.extend(is_secret(entry).then(|| name.clone())),
                None => missing.push(name.clone()),
            }
        }
        View { stored, missing, secrets, is_endless: false }
    }
}

fn into_volume(Stored { entry, table, drawn }: Stored) -> (Entry, Volume) {
    let volume = Volume { name: entry.name.clone(), table, drawn };
    (entry, volume)
}
