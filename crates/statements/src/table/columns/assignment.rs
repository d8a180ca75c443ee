//! The roles that a table's columns have been given so far.

use std::cmp::Reverse;

use crate::Role;
use crate::table::layout::AMOUNT_ROLES;
use crate::table::profile::Profile;

pub struct Assignment<'a> {
    pub profiles: &'a [Profile],
    pub roles: Vec<Role>,
    /// The choice of money columns would be a guess.
    pub is_doubtful: bool,
}

impl<'a> Assignment<'a> {
    pub fn new(profiles: &'a [Profile]) -> Self {
        Self {
            profiles,
            roles: vec![Role::Ignore; profiles.len()],
            is_doubtful: false,
        }
    }

    /// The columns that have no role yet.
    pub fn free(&self) -> impl Iterator<Item = &'a Profile> {
        self.profiles
            .iter()
            .filter(|column| self.roles[column.index] == Role::Ignore)
    }

    /// The first column that has this role.
    pub fn with(&self, role: Role) -> Option<&'a Profile> {
        self.profiles
            .iter()
            .find(|column| self.roles[column.index] == role)
    }

    pub fn has_amount(&self) -> bool {
        self.roles.iter().any(|role| AMOUNT_ROLES.contains(role))
    }

    /// The leftmost of the free columns that rank highest. A column with no rank will not do at all.
    pub fn best<R: Ord>(&self, rank: impl Fn(&Profile) -> Option<R>) -> Option<&'a Profile> {
        self.free()
            .filter(|column| rank(column).is_some())
            .max_by_key(|column| (rank(column), Reverse(column.index)))
    }

    pub fn assign(&mut self, role: Role, column: &Profile) {
        self.roles[column.index] = role;
    }

    pub fn assign_best<R: Ord>(&mut self, role: Role, rank: impl Fn(&Profile) -> Option<R>) {
        if let Some(column) = self.best(rank) {
            self.assign(role, column);
        }
    }

    pub fn assign_first(&mut self, role: Role, fits: impl Fn(&Profile) -> bool) {
        let first = self.free().find(|column| fits(column));
        if let Some(column) = first {
            self.assign(role, column);
        }
    }

    pub fn assign_all(&mut self, role: Role, fits: impl Fn(&Profile) -> bool) {
        for column in self.profiles {
            if self.roles[column.index] == Role::Ignore && fits(column) {
                self.assign(role, column);
            }
        }
    }
}
