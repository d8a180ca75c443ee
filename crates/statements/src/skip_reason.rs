//! Why a line of a file was left out, in the words that the user sees.

#[derive(Clone, Copy, Debug, strum::Display)]
pub enum SkipReason {
    #[strum(to_string = "pending")]
    Pending,
    #[strum(to_string = "declined or cancelled")]
    Declined,
    #[strum(to_string = "the refund of a cancelled row")]
    RefundOfCancelled,
    #[strum(to_string = "corrected or deleted by the bank")]
    Corrected,
    #[strum(to_string = "for information, not booked")]
    ForInformation,
    #[strum(to_string = "marked as neither money in nor money out")]
    NeitherInNorOut,
    #[strum(to_string = "moves securities, not money")]
    MovesSecurities,
    #[strum(to_string = "does not change the account's cash")]
    MovesNoCash,
    #[strum(to_string = "pays no principal, interest or fee")]
    LeavesLoanUnchanged,
    #[strum(to_string = "a payment whose principal the file does not show")]
    PrincipalUnknown,
    #[strum(to_string = "a balance or total, not a transaction")]
    BalanceOrTotal,
    #[strum(to_string = "part of the row above")]
    PartOfRowAbove,
    #[strum(to_string = "no amount")]
    NoAmount,
    #[strum(to_string = "no date")]
    NoDate,
    #[strum(to_string = "a title or note")]
    Title,
    #[strum(to_string = "a header")]
    Header,
    #[strum(to_string = "a list entry, not a transaction")]
    ListEntry,
    #[strum(to_string = "in a table that does not list transactions")]
    InOtherTable,
    #[strum(to_string = "not a transaction")]
    NotATransaction,
}
