//! Making the user's latest word on a payee beat the rules that filed its rows until now.

use std::collections::BTreeSet;

use super::state::Draft;
use crate::error::Result;
use crate::ids::new_id;
use crate::rows::{FlowDirection, Matching, Rule, Transaction};
use crate::rules::Rules;

impl Draft {
    /// Where one of `rules` would file a row otherwise than `amend` does, gives that row's payee a
    /// rule with the same conditions. The rival stays, since it may serve other payees.
    pub(super) fn outrank_rivals<'a>(
        &mut self,
        rows_by_payee: impl Iterator<Item = (&'a str, &'a Transaction)>,
        direction: Option<FlowDirection>,
        rules: &Rules,
        amend: impl Fn(&mut Rule),
    ) -> Result<()> {
        let mut deciding = BTreeSet::new();
        for (payee, row) in rows_by_payee {
            let ruling = rules.apply_to_stored(row);
            deciding.extend(ruling.category.map(|(id, _)| (payee, id)));
            deciding.extend(ruling.kind.map(|(id, _)| (payee, id)));
        }
        for (payee, id) in deciding {
            let test = Rule {
                direction,
                ..Rule::testing(payee.to_owned(), Matching::Payee)
            };
            if let Some(rival) = rules.get(id)
                && may_beat(rival, &test)
                && disagrees(rival, &amend)
            {
                self.outrank(rival, test, &amend)?;
            }
        }
        Ok(())
    }

    fn outrank(&mut self, rival: &Rule, test: Rule, amend: impl Fn(&mut Rule)) -> Result<()> {
        let test = Rule {
            account_id: rival.account_id,
            direction: test.direction.or(rival.direction),
            amounts: rival.amounts,
            ..test
        };
        self.amend_rule(test.clone(), amend)?;
        // Of equals the newer wins, and the payee may have had this very rule all along.
        if let Some(own) = self.rule_with_test_of(&test).cloned()
            && own.id < rival.id
        {
            self.delete_rule(own.id)?;
            self.put(Rule {
                id: new_id(),
                ..own
            })?;
        }
        Ok(())
    }
}

/// With as many conditions, a rule that has no text loses to one for the payee.
fn may_beat(rival: &Rule, test: &Rule) -> bool {
    let strength = |rule: &Rule| (rule.condition_count(), !rule.pattern.is_empty());
    strength(rival) >= strength(test)
}

fn disagrees(rival: &Rule, amend: impl Fn(&mut Rule)) -> bool {
    let mut wanted = rival.clone();
    amend(&mut wanted);
    let files_otherwise = rival.category_id.is_some() && rival.category_id != wanted.category_id;
    let types_otherwise = rival.kind.is_some() && rival.kind != wanted.kind;
    files_otherwise || types_otherwise
}
