//! From a statement to a draft: each step of an import, in order.

use std::collections::{BTreeMap, HashMap, HashSet};

use sha2::{Digest, Sha256};
use statements::{AccountStatement, Statement};
use store::UserId;
use tokio::task::spawn_blocking;

use crate::Result;
use crate::accounts::Recognizer;
use crate::error::refused;
use crate::filing::Filer;
use crate::pairing::NEAR_DAYS;
use crate::reading::{self, Read};
use crate::record::{self, Contents, Day, Line, Source};
use crate::report::SAMPLES;
use crate::stored::Stored;
use crate::wording::{Wording, brand_key, payee_key};
use crate::{
    AccountReport, Brief, Offer, OfferKind, Options, Question, Report, Upload, convert, duplicates,
    merges, refunds, transfers,
};
use ledger::implied_rate;
use ledger::text::{MAX_LABEL_CHARS, clip, counted, tidy};
use ledger::{
    Account, AccountKind, Draft, Import, Ledger, Money, Rate, Transaction, TransactionType,
};

pub(crate) async fn statement(
    ledger: &Ledger,
    user: UserId,
    mut draft: Draft,
    upload: &Upload,
    options: &Options,
) -> Result<Result<(Draft, Report), Question>> {
    let imports = ledger.all::<Import>(user).await?;
    let (upload, options) = (upload.clone(), options.clone());
    let opened = spawn_blocking(move || -> Result<_> {
        let catalog = draft.catalog().clone();
        let sha256 = hex::encode(Sha256::digest(&*upload.bytes));
        let file_name = clip(&tidy(&upload.name), MAX_LABEL_CHARS);
        let recognizer = Recognizer {
            catalog: &catalog,
            imports: &imports,
            options: &options,
            file_name: &file_name,
            sha256: &sha256,
        };
        let Read {
            mut statement,
            answers,
        } = match reading::read(&upload, &options, &recognizer)? {
            Ok(read) => read,
            Err(question) => return Ok(Err(question)),
        };
        convert::drop_doubtful_categories(&mut statement);
        let Statement {
            layout,
            accounts: parts,
            skipped,
            mut warnings,
            table,
            ..
        } = statement;
        let accounts = recognizer.choose(&mut draft, &layout, &parts, &mut warnings)?;
        let report = Report {
            skipped,
            warnings,
            table,
            file_name,
            ..Report::default()
        };
        let import = Import {
            id: ledger::new_id(),
            file_name: report.file_name.clone(),
            sha256,
            contents: Contents {
                layout,
                answers,
                parts: Vec::new(),
            },
            inherited: Vec::new(),
        };
        let known = catalog.accounts.iter().map(|account| account.id).collect();
        Ok(Ok((
            File {
                import,
                accounts,
                known,
                imports,
                options,
            },
            parts,
            draft,
            report,
        )))
    });
    let (file, parts, draft, report) = match opened.await?? {
        Ok(opened) => opened,
        Err(question) => return Ok(Err(question)),
    };
    let days = parts
        .iter()
        .flat_map(|part| &part.rows)
        .map(|row| record::day(row.date));
    let period = record::span(days).unwrap_or_default();
    let stored = Stored::load(ledger, user, &file.imports, &file.accounts, period).await?;
    let (changed, fresh, origins) = Default::default();
    let planner = Planner {
        file,
        stored,
        period,
        draft,
        report,
        changed,
        fresh,
        origins,
    };
    let (mut draft, report, rates) = spawn_blocking(move || planner.run(parts)).await??;
    draft.set_rates(rates).await?;
    Ok(Ok((draft, report)))
}

struct File {
    /// The record of this import, filled in as it goes.
    import: Import,
    /// One for each part.
    accounts: Vec<Account>,
    /// The accounts that existed before.
    known: HashSet<ledger::AccountId>,
    imports: Vec<Import>,
    options: Options,
}

/// Rows are known by their place: the stored ones first, then the fresh ones.
struct Planner {
    file: File,
    stored: Stored,
    period: (Day, Day),
    draft: Draft,
    report: Report,
    /// Stored rows as this import leaves them.
    changed: BTreeMap<usize, Transaction>,
    fresh: Vec<Transaction>,
    /// The part and line that each fresh row came from.
    origins: Vec<(usize, usize)>,
}

impl Planner {
    fn run(mut self, parts: Vec<AccountStatement>) -> Result<(Draft, Report, Vec<Rate>)> {
        let balances: Vec<_> = (parts.iter().zip(&self.file.accounts))
            .map(|(part, account)| convert::balances(part, account.currency))
            .collect();
        let busiest = parts
            .iter()
            .zip(&self.file.accounts)
            .rev()
            .max_by_key(|(p, _)| p.rows.len());
        if let Some((_, account)) = busiest {
            self.draft.default_home(account.currency)?;
        }
        let categories_before = self.draft.catalog().categories.len();
        let mut filer = None;
        for (at, part) in parts.into_iter().enumerate() {
            self.take_part(at, part, &mut filer)?;
        }
        let mut rates = Vec::new();
        if let Some(filer) = &filer {
            self.merge();
            self.find_refunds(filer, payee_key, |_, _| true);
            // A shop may word a refund unlike the purchase, so less is asked of a likely one.
            self.find_refunds(filer, brand_key, |row, account| {
                account == Some(AccountKind::Card) || Wording::of_row(row).refund
            });
            for (row, &(part, line)) in self.fresh.iter().zip(&self.origins) {
                self.file.import.contents.parts[part].lines[line].kind = row.kind;
            }
            rates = self.link_transfers();
        }
        for (at, balances) in balances.into_iter().enumerate() {
            self.settle_account(at, balances)?;
        }
        self.sum_up();
        self.write(categories_before)?;
        Ok((self.draft, self.report, rates))
    }

    fn row(&self, at: usize) -> &Transaction {
        match at.checked_sub(self.stored.rows.len()) {
            Some(at) => &self.fresh[at],
            None => self.changed.get(&at).unwrap_or(&self.stored.rows[at]),
        }
    }

    fn row_mut(&mut self, at: usize) -> &mut Transaction {
        match at.checked_sub(self.stored.rows.len()) {
            Some(at) => &mut self.fresh[at],
            None => self
                .changed
                .entry(at)
                .or_insert_with(|| self.stored.rows[at].clone()),
        }
    }

    fn places(&self) -> std::ops::Range<usize> {
        0..self.stored.rows.len() + self.fresh.len()
    }

    fn is_fresh(&self, at: usize) -> bool {
        at >= self.stored.rows.len()
    }

    /// Names a row in an offer's key, alike in every preview of this file.
    fn name(&self, at: usize) -> String {
        match at
            .checked_sub(self.stored.rows.len())
            .map(|at| self.origins[at])
        {
            Some((part, line)) => format!("{part}.{line}"),
            None => self.stored.rows[at].id.to_string(),
        }
    }

    /// Lists the pair, and says whether it is taken.
    fn offer(&mut self, kind: OfferKind, row: usize, other: usize, by_default: bool) -> bool {
        let key = format!("{}-{}-{}", kind as u8, self.name(row), self.name(other));
        let taken = self
            .file
            .options
            .choices
            .get(&key)
            .copied()
            .unwrap_or(by_default);
        if self.report.has_room_for(kind) {
            let [row, other] =
                [row, other].map(|at| Brief::new(self.row(at), self.draft.catalog()));
            self.report.offers.push(Offer {
                key,
                kind,
                taken,
                row,
                other,
            });
        }
        taken
    }

    /// Sorts one account's rows into duplicates and fresh rows, and files the fresh ones.
    fn take_part(
        &mut self,
        part_at: usize,
        part: AccountStatement,
        filer: &mut Option<Filer>,
    ) -> Result<()> {
        let account = self.file.accounts[part_at].clone();
        let (rows, mut lines, extras) = convert::rows(part.rows, &account)?;
        // Rows may have been moved to this account since, one by one or by merging accounts.
        let is_ours = |imported_into: ledger::AccountId, line: &Line| {
            imported_into == account.id
                || self.stored.row(line.transaction_id).is_some_and(|row| {
                    (row.account_id, row.currency) == (account.id, account.currency)
                })
        };
        let layout = &self.file.import.contents.layout;
        let found = duplicates::find(
            &lines,
            &rows,
            layout,
            &self.file.imports,
            &self.stored,
            is_ours,
        );
        self.refuse_second_reading(&account, &found.repeats)?;
        let doubts: HashMap<usize, Line> = found.doubts.into_iter().collect();
        let mut keys = convert::Keys::new(&self.stored.rows);
        let mut unresolved = Vec::new();
        self.fresh.reserve(
            found
                .repeats
                .iter()
                .filter(|repeat| repeat.is_none())
                .count(),
        );

        for (at, (mut row, extra)) in rows.into_iter().zip(extras).enumerate() {
            let is_deleted = |old: &Line| self.stored.row(old.transaction_id).is_none();
            let mut repeat = found.repeats[at]
                .filter(|old| !(self.file.options.restore_deleted && is_deleted(old)));
            self.report.deleted += usize::from(repeat.as_ref().is_some_and(is_deleted));
            if repeat.is_none() {
                let filer =
                    filer.get_or_insert_with(|| Filer::new(self.draft.catalog(), &self.stored));
                row.import_key = Some(keys.next(account.id, &lines[at]));
                filer.file(&mut self.draft, &mut row, account.kind, extra)?;
                let id = row.id;
                self.fresh.push(row);
                self.origins.push((part_at, at));
                if let Some(old) = doubts.get(&at)
                    && let Some(other) = self.stored.position(old.transaction_id)
                {
                    if self.offer(OfferKind::Duplicate, self.places().end - 1, other, false) {
                        repeat = Some(*old);
                        self.fresh.pop();
                        self.origins.pop();
                    } else {
                        unresolved.push((old.transaction_id, id));
                    }
                }
            }
            if let Some(old) = repeat {
                (lines[at].transaction_id, lines[at].kind) = (old.transaction_id, old.kind);
                self.report.duplicates += 1;
            }
        }
        let number = part
            .number
            .map(|number| clip(&tidy(&number), MAX_LABEL_CHARS));
        let source = Source {
            account_id: account.id,
            number,
            opening: None,
            lines,
            doubts: unresolved,
        };
        self.file.import.contents.parts.push(source);
        Ok(())
    }

    /// The same file with another sign or date order would add each of its rows a second time.
    fn refuse_second_reading(&self, account: &Account, repeats: &[Option<Line>]) -> Result<()> {
        let repeated = repeats.iter().flatten().count();
        let is_read_otherwise = record::sources(&self.file.imports).any(|(import, source)| {
            (&import.sha256, source.account_id) == (&self.file.import.sha256, account.id)
                && repeated < source.lines.len().min(repeats.len())
        });
        if is_read_otherwise {
            return Err(refused!(
                "This file is already in {}, with its dates or amounts read another way. Nothing \
                 was imported. Undo that import first.",
                account.name
            ));
        }
        Ok(())
    }

    /// The places of the rows near enough to the file's days to pair with one of its rows.
    fn nearby(&self) -> Vec<usize> {
        let days = self.period.0 - 2 * NEAR_DAYS..=self.period.1 + 2 * NEAR_DAYS;
        let dates = record::date(*days.start())..=record::date(*days.end());
        self.places()
            .filter(|at| dates.contains(&self.row(*at).date))
            .collect()
    }

    fn merge(&mut self) {
        let (mut logged, mut bank) = (Vec::new(), Vec::new());
        for at in self.nearby() {
            let row = self.row(at);
            if self.is_fresh(at) {
                bank.push((at, row));
            } else if row.import_key.is_none() && !self.stored.imported_as.contains_key(&row.id) {
                logged.push((at, row));
            }
        }
        let mut gone = HashSet::new();
        for found in merges::find(&logged, &bank, self.draft.catalog()) {
            let by_default = found.is_likely && self.file.options.merge;
            if self.offer(OfferKind::Merge, found.bank, found.logged, by_default) {
                let (logged, bank) = (self.row(found.logged), self.row(found.bank));
                let merged = Transaction {
                    id: logged.id,
                    ..bank.with_words_of(logged)
                };
                let origin = self.origins[found.bank - self.stored.rows.len()];
                let line = &mut self.file.import.contents.parts[origin.0].lines[origin.1];
                (line.transaction_id, line.kind) = (merged.id, merged.kind);
                self.changed.insert(found.logged, merged);
                gone.insert(origin);
            }
        }
        self.report.merged = gone.len();
        let mut origins = self.origins.iter();
        self.fresh
            .retain(|_| origins.next().is_some_and(|origin| !gone.contains(origin)));
        self.origins.retain(|origin| !gone.contains(origin));
    }

    /// Income that was imported earlier becomes a refund when this file brings its purchase.
    fn find_refunds(
        &mut self,
        filer: &Filer,
        key: fn(&str) -> String,
        admits: fn(&Transaction, Option<AccountKind>) -> bool,
    ) {
        let rows: Vec<&Transaction> = self.places().map(|at| self.row(at)).collect();
        let first_date = record::date(self.period.0);
        let may_become = |at: usize| {
            let imported_as = self.stored.imported_as.get(&rows[at].id);
            let is_open = match self.is_fresh(at) {
                true => !filer.earnings.contains(&rows[at].id),
                false => {
                    imported_as == Some(&TransactionType::Income)
                        && rows[at].kind == TransactionType::Income
                        && rows[at].date >= first_date
                }
            };
            let account = self.draft.catalog().account(rows[at].account_id);
            is_open && admits(rows[at], account.map(|account| account.kind))
        };
        let payee = |at: usize| match self.is_fresh(at) || rows[at].bank_text.is_empty() {
            true => key(&rows[at].payee),
            false => key(&filer.rules.apply(&rows[at].bank_text).0),
        };
        for refund in refunds::find(&rows, may_become, payee) {
            let is_untouched = self.row(refund.at).category_id.is_none();
            if self.is_fresh(refund.at) || (self.is_fresh(refund.purchase) && is_untouched) {
                let row = self.row_mut(refund.at);
                row.kind = TransactionType::Expense;
                row.category_id = refund.category_id.or(row.category_id);
                self.report.refunds += 1;
            }
        }
    }

    /// Returns the rates that the links imply.
    fn link_transfers(&mut self) -> Vec<Rate> {
        let places = self.nearby();
        let rows: Vec<&Transaction> = places.iter().map(|at| self.row(*at)).collect();
        let mut matches = transfers::find(&rows, self.draft.catalog(), &self.stored.rates);
        // The list of offers is bounded, and those that need a decision go first.
        matches.sort_by_key(|found| found.is_strong);
        let mut rates = BTreeMap::new();
        for found in matches {
            let (from, to) = (places[found.from], places[found.to]);
            let (row, other) = (from.max(to), from.min(to));
            if self.is_fresh(row) && self.offer(OfferKind::Transfer, row, other, found.is_strong) {
                let rate = implied_rate(self.row(from), self.row(to));
                rates.extend(rate.map(|rate| (rate.id, rate)));
                for (at, other) in [(from, to), (to, from)] {
                    let counterpart_id = Some(self.row(other).id);
                    let row = self.row_mut(at);
                    (row.kind, row.counterpart_id, row.category_id) =
                        (TransactionType::Transfer, counterpart_id, None);
                }
                self.report.transfers += 1;
            }
        }
        rates.into_values().collect()
    }

    fn settle_account(&mut self, at: usize, stated: convert::Balances) -> Result<()> {
        let account = &self.file.accounts[at];
        let before = &self.stored.balances[at];
        let mut after = before.clone();
        for (place, row) in &self.changed {
            after.follow(Some(&self.stored.rows[*place]), Some(row));
        }
        self.fresh
            .iter()
            .for_each(|row| after.follow(None, Some(row)));

        let source = &mut self.file.import.contents.parts[at];
        let earlier = || {
            self.file
                .imports
                .iter()
                .flat_map(|import| import.parts_in(account.id))
        };
        let was = before.implied_opening(earlier());
        let shift = if was.is_none() && account.opening_balance != 0 {
            // The user gave it, as the balance before the rows there were.
            before.first_day().map_or(0, |first| -after.before(first))
        } else {
            source.opening = stated.opening;
            after
                .implied_opening(earlier().chain([&*source]))
                .unwrap_or(0)
                - was.unwrap_or(0)
        };
        let opening = Money::new(account.opening_balance + shift, account.currency);

        let (first, last) =
            record::span(source.lines.iter().map(|line| line.day)).unwrap_or_default();
        let [starts, ends] = [first, last + 1].map(|day| opening.minor + after.before(day));
        if let Some(stated_start) = stated.opening
            && stated_start != starts
            && stated.closing != Some(ends)
        {
            let money = |minor| {
                self.draft
                    .locale()
                    .money(Money::new(minor, account.currency))
            };
            self.report.warnings.push(format!(
                "The statement starts from a balance of {} on {}, but {} stands at {} then. An \
                 earlier statement may be missing.",
                money(stated_start),
                record::date(first),
                account.name,
                money(starts),
            ));
        }
        self.report.accounts.push(AccountReport {
            name: account.name.clone(),
            kind: account.kind,
            currency: account.currency,
            is_new: !self.file.known.contains(&account.id),
            rows: source.lines.len(),
            added: self.origins.iter().filter(|(part, _)| *part == at).count(),
            opening_balance: (shift != 0).then_some(opening),
        });
        self.draft.put_account(Account {
            opening_balance: opening.minor,
            ..account.clone()
        })?;
        Ok(())
    }

    fn sum_up(&mut self) {
        let report = &mut self.report;
        for (source, account) in self
            .file
            .import
            .contents
            .parts
            .iter()
            .zip(&self.file.accounts)
        {
            let sum: i64 = source.lines.iter().map(|line| line.flow).sum();
            match report
                .net
                .iter_mut()
                .find(|net| net.currency == account.currency)
            {
                Some(net) => net.minor += sum,
                None => report.net.push(Money::new(sum, account.currency)),
            }
            report.rows += source.lines.len();
        }
        report.added = self.fresh.len();
        report.first_date = Some(record::date(self.period.0));
        report.last_date = Some(record::date(self.period.1));
        report.total_up(self.fresh.iter());
        let samples = self.fresh.iter().take(SAMPLES);
        report.samples = samples
            .map(|row| Brief::new(row, self.draft.catalog()))
            .collect();
        if report.deleted > 0 {
            let rows = counted(report.deleted, "row", "rows");
            report.warnings.push(format!(
                "Left out {rows} that you deleted after an earlier import."
            ));
        }
    }

    fn write(&mut self, categories_before: usize) -> Result<()> {
        // A row that was linked or merged after it was filed may leave its new category unused.
        let rows = self.fresh.iter().chain(self.changed.values());
        let used: HashSet<_> = rows.flat_map(Transaction::category_ids).collect();
        let created = &self.draft.catalog().categories[categories_before..];
        for id in Vec::from_iter(
            created
                .iter()
                .map(|new| new.id)
                .filter(|id| !used.contains(id)),
        ) {
            self.draft.discard_category(id)?;
        }
        for (at, row) in std::mem::take(&mut self.changed) {
            self.draft.replace(self.stored.rows[at].clone(), row)?;
        }
        self.stored.rows = Vec::new();
        for row in std::mem::take(&mut self.fresh) {
            self.draft.insert(row)?;
        }
        let File {
            import, imports, ..
        } = &self.file;
        let ids = |import: &Import| Vec::from_iter(import.lines().map(|line| line.transaction_id));
        let is_recorded = imports.iter().any(|old| {
            (&old.sha256, &old.contents.answers) == (&import.sha256, &import.contents.answers)
                && ids(old) == ids(import)
        });
        if is_recorded {
            Ok(())
        } else {
            Ok(self.draft.record_import(import.clone())?)
        }
    }
}
