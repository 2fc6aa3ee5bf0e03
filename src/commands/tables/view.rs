//! Where links lead in a reply for one audience, which decides what it tells of secret tables.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::access::may_link;
use super::visible::VisibleTables;
use crate::app::reply::Audience;
use crate::base::budget;
use crate::table::{Lead, LoadError, Table, TableInfo, TableName, TableSource};

pub struct View<'a> {
    pub tables: &'a VisibleTables,
    pub audience: Audience,
    /// For each name the tables that have it, and then those that used to.
    named: OnceCell<HashMap<&'a TableName, Vec<&'a TableInfo>>>,
}

impl VisibleTables {
    pub fn view(&self, audience: Audience) -> View<'_> {
        View { tables: self, audience, named: OnceCell::new() }
    }

    /// The view for a reply about `table`, which is for the channel unless either is private.
    pub fn view_of(&self, table: &TableInfo, private: bool) -> View<'_> {
        let audience = self.call.audience(private || table.is_secret());
        self.call.expect(audience);
        self.view(audience)
    }
}

impl<'a> View<'a> {
    fn named(&self, name: &TableName) -> &[&'a TableInfo] {
        let index = || {
            let all = || self.tables.listed.iter();
            let former = all().flat_map(|info| info.former_names.iter().map(move |it| (it, info)));
            let mut named = HashMap::<_, Vec<_>>::new();
            for (name, info) in all().map(|info| (&info.name, info)).chain(former) {
                budget::spend(100);
                named.entry(name).or_default().push(info);
            }
            named
        };
        self.named.get_or_init(index).get(name).map_or(&[], Vec::as_slice)
    }

    /// The table that a link means. A secret keeps its links from any player who takes its name,
    /// even once it has been renamed or, for as long as it can be brought back, deleted.
    fn meant(&self, holder: &TableInfo, link: &TableName) -> Option<&TableInfo> {
        let named = self.named(link);
        let is_trusted = |table: &TableInfo| table.maker_is_gm || table.maker == holder.maker;
        let first = named.iter().copied().find(|table| may_link(holder, table));
        if first.is_some_and(is_trusted) {
            return first;
        }
        let deleted = self.tables.all_deleted(None).unwrap_or_default();
        budget::spend(deleted.len());
        let mut all = named.iter().copied().chain(deleted.iter().filter(|it| it.name == *link));
        all.find(|it| it.is_secret() && is_trusted(it) && may_link(holder, it)).or(first)
    }
}

impl TableSource for View<'_> {
    fn lead(&self, holder: &TableInfo, link: &TableName) -> Lead<'_> {
        let named = self.named(link);
        let viewer = self.tables.viewer;
        budget::spend(50 + named.len());
        match (self.meant(holder, link), self.audience) {
            (Some(table), _) if !viewer.sees(table) => Lead::Sealed(table),
            (Some(table), Audience::Channel) if table.is_deleted => Lead::Sealed(table),
            (Some(table), Audience::Private) if table.is_deleted => Lead::Nowhere,
            (Some(table), Audience::Channel) if table.is_secret() => Lead::Unnamed(table),
            (Some(table), _) => Lead::To(table),
            // It may be a guess at a secret's name, which nothing in the channel must confirm.
            (None, Audience::Channel) => Lead::Nowhere,
            (None, Audience::Private) => named
                .iter()
                .find(|table| viewer.sees(table))
                .map_or(Lead::Nowhere, |it| Lead::To(it)),
        }
    }

    fn load(&self, table: &TableInfo) -> Result<Arc<Table>, LoadError> {
        self.tables.table(table)
    }
}
