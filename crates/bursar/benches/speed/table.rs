//! Results are printed as Markdown tables.

/// About three digits.
pub fn figure(value: f64) -> String {
    if value < 100.0 {
        format!("{value:.1}")
    } else {
        format!("{value:.0}")
    }
}

pub fn print_heading(title: &str, columns: &[&str]) {
    println!("\n## {title}\n");
    print_row(columns);
    println!("|{}", "---|".repeat(columns.len()));
}

pub fn print_row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}
