//! Money, accounts, transactions, change sets, undo and the query sandbox.
