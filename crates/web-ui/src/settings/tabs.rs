//! The tabs along the top of Settings.

/// Each tab's address and name.
pub const TABS: [(&str, &str); 11] = [
    ("/settings", "Model"),
    ("/settings/profile", "Profile"),
    ("/settings/accounts", "Accounts"),
    ("/settings/connections", "Connections"),
    ("/settings/categories", "Categories"),
    ("/settings/payees", "Payees"),
    ("/settings/rules", "Rules"),
    ("/settings/rates", "Rates"),
    ("/settings/memory", "Memory"),
    ("/settings/access", "Access"),
    ("/settings/data", "Data"),
];

/// Also for a page below the tab's own. Every tab is below the first.
pub fn is_on_tab(path: &str, tab: &str) -> bool {
    path == tab || (tab != TABS[0].0 && path.starts_with(tab))
}
