//! Putting the rows that match in order, a page at a time.

use std::cmp::Reverse;
use std::collections::HashMap;

use ledger::{Locale, Money, Transaction, TransactionId};
use store::User;

use super::filter::Filter;
use super::scan::{self, Entry, Matches, Sum};
use crate::error::Result;
use crate::reports::Reports;

pub const LINES_PER_PAGE: usize = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Newest,
    Oldest,
    Largest,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub transaction: Transaction,
    /// Its own id, or those of the parts that match.
    pub ids: Vec<TransactionId>,
    /// The flow of what matches, in the home currency if there is a rate.
    pub home_flow: Option<Money>,
}

#[derive(Clone, Debug)]
pub struct Listing {
    /// How many transactions match, on all pages. A split counts once.
    pub count: usize,
    /// One for each type that occurs.
    pub sums: Vec<Sum>,
    /// From 1, and never past the last.
    pub page: usize,
    pub lines: Vec<Line>,
}

/// A listing whose transactions are not loaded yet.
struct Page {
    count: usize,
    sums: Vec<Sum>,
    number: usize,
    /// The entries of each line.
    groups: Vec<Vec<Entry>>,
}

impl Reports {
    pub async fn list(
        &self,
        user: &User,
        filter: &Filter,
        order: Order,
        page: usize,
    ) -> Result<Listing> {
        let filter = filter.clone();
        let locale = Locale::new(&user.locale);
        let snapshot = self.snapshot(user).await?;
        let home = snapshot.catalog().home();
        let finding = snapshot.run(move |snapshot| {
            scan::find(snapshot, &filter, &locale).map(|matches| Page::new(matches, order, page))
        });
        let page = finding.await??;
        drop(snapshot);

        let ids: Vec<TransactionId> = page
            .groups
            .iter()
            .map(|group| group[0].transaction_id)
            .collect();
        let rows = self.ledger().by_ids::<Transaction>(user.id, &ids).await?;
        let mut rows: HashMap<_, _> = rows.into_iter().map(|row| (row.id, row)).collect();
        let lines = page.groups.iter().filter_map(|group| {
            Some(Line {
                // It may have been deleted since the snapshot.
                transaction: rows.remove(&group[0].transaction_id)?,
                ids: group.iter().map(|entry| entry.id).collect(),
                home_flow: home_flow(group).map(|minor| Money::new(minor, home)),
            })
        });
        Ok(Listing {
            lines: lines.collect(),
            count: page.count,
            sums: page.sums,
            page: page.number,
        })
    }

    /// Everything that the filter matches.
    pub async fn entries(&self, user: &User, filter: &Filter) -> Result<Vec<Entry>> {
        let filter = filter.clone();
        let locale = Locale::new(&user.locale);
        let snapshot = self.snapshot(user).await?;
        let finding = snapshot.run(move |snapshot| scan::find(snapshot, &filter, &locale));
        Ok(finding.await??.entries)
    }
}

impl Page {
    fn new(mut matches: Matches, order: Order, wanted: usize) -> Self {
        let groups = group_in_order(&mut matches.entries, order);
        let last_page = groups.len().div_ceil(LINES_PER_PAGE).max(1);
        let number = wanted.clamp(1, last_page);
        let shown = groups
            .iter()
            .skip((number - 1) * LINES_PER_PAGE)
            .take(LINES_PER_PAGE);
        Self {
            count: groups.len(),
            sums: matches.sums,
            number,
            groups: shown.map(|group| group.to_vec()).collect(),
        }
    }
}

fn home_flow(group: &[Entry]) -> Option<i64> {
    group.iter().try_fold(0_i64, |sum, entry| {
        Some(sum.saturating_add(entry.home_flow?))
    })
}

/// The entries of each transaction.
fn group_in_order(entries: &mut [Entry], order: Order) -> Vec<&[Entry]> {
    entries.sort_by_key(|entry| (entry.day, entry.transaction_id));
    let mut groups: Vec<_> = entries
        .chunk_by(|a, b| a.transaction_id == b.transaction_id)
        .collect();
    if order != Order::Oldest {
        groups.reverse();
    }
    if order == Order::Largest {
        groups.sort_by_cached_key(|group| Reverse(home_flow(group).map(i64::unsigned_abs)));
    }
    groups
}
