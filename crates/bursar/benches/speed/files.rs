//! Generated bank statements, in each format.

use std::io::{Cursor, Write};

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};

const CATEGORIES: [&str; 12] = [
    "Groceries",
    "Dining",
    "Transport",
    "Shopping",
    "Health",
    "Travel",
    "Home",
    "Pets",
    "Gifts",
    "Sport",
    "Books",
    "Fuel",
];
const SYLLABLES: [&str; 16] = [
    "BRAM", "COR", "DEL", "FEN", "GAR", "HOL", "KIN", "LAR", "MOR", "NOR", "OAK", "PEL", "QUIN",
    "ROS", "TAV", "WIL",
];
const TRADES: [&str; 6] = ["MARKET", "CAFE", "SUPPLY", "GARAGE", "PHARMACY", "OUTLET"];

pub struct Row {
    date: Date,
    payee: String,
    category: &'static str,
    cents: i64,
}

/// Up to ten years that end today: a salary, bills, and purchases at a few thousand payees, some
/// far more common than others, with the references that banks add.
pub fn rows(seed: u64, count: usize) -> Vec<Row> {
    let mut random = fastrand::Rng::with_seed(seed);
    let today = Timestamp::now().in_tz("UTC").unwrap().date();
    let months = (count / 100).clamp(1, 120) as i64;
    let mut rows = Vec::new();
    for month in 0..months {
        let date = today - month.months();
        rows.push(Row {
            date,
            payee: "LARKFIELD PAYROLL".into(),
            category: "Salary",
            cents: 4_000 * count as i64 / months,
        });
        for (bill, name) in SYLLABLES.iter().enumerate().take(8) {
            let payee = format!("{name}STREAM SERVICES");
            rows.push(Row {
                date: date - (bill as i64).days(),
                payee,
                category: "Bills",
                cents: -999 - 500 * bill as i64,
            });
        }
    }
    while rows.len() < count {
        let shop = (random.f64().powi(3) * (count as f64).sqrt() * 8.0) as usize;
        let name: String = [1, 16, 256]
            .map(|step| SYLLABLES[shop / step % 16])
            .concat();
        rows.push(Row {
            date: today - random.i64(0..months * 30).days(),
            payee: format!(
                "{name} {} #{:05}",
                TRADES[shop % TRADES.len()],
                random.u32(..100_000)
            ),
            category: CATEGORIES[shop % CATEGORIES.len()],
            cents: -(100 + (random.f64().powi(2) * 11_000.0) as i64),
        });
    }
    rows.sort_by_key(|row| row.date);
    rows
}

impl Row {
    fn amount(&self) -> String {
        format!(
            "{}{}",
            if self.cents < 0 { "-" } else { "" },
            self.unsigned()
        )
    }

    fn unsigned(&self) -> String {
        format!("{}.{:02}", self.cents.abs() / 100, self.cents.abs() % 100)
    }
}

fn joined(head: &str, rows: &[Row], tail: &str, line: impl Fn(usize, &Row) -> String) -> Vec<u8> {
    let lines: String = rows
        .iter()
        .enumerate()
        .map(|(index, row)| line(index, row))
        .collect();
    format!("{head}{lines}{tail}").into_bytes()
}

pub type Writer = fn(&[Row]) -> Vec<u8>;
pub const FORMATS: [(&str, Writer); 6] = [
    ("CSV", csv),
    ("XLSX", xlsx),
    ("OFX", ofx),
    ("QIF", qif),
    ("CAMT.053", camt),
    ("MT940", mt940),
];

pub fn csv(rows: &[Row]) -> Vec<u8> {
    joined("Date,Description,Category,Amount\n", rows, "", |_, row| {
        format!(
            "{},{},{},{}\n",
            row.date,
            row.payee,
            row.category,
            row.amount()
        )
    })
}

fn ofx(rows: &[Row]) -> Vec<u8> {
    let head = "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD\n\
        <BANKACCTFROM><ACCTID>1234<ACCTTYPE>CHECKING</BANKACCTFROM><BANKTRANLIST>\n";
    joined(
        head,
        rows,
        "</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>",
        |index, row| {
            let date = row.date.strftime("%Y%m%d");
            format!(
                "<STMTTRN><TRNTYPE>OTHER<DTPOSTED>{date}<TRNAMT>{}<FITID>{index}<NAME>{}</STMTTRN>\n",
                row.amount(),
                row.payee
            )
        },
    )
}

fn qif(rows: &[Row]) -> Vec<u8> {
    joined("!Type:Bank\n", rows, "", |_, row| {
        format!(
            "D{}\nT{}\nP{}\nL{}\n^\n",
            row.date.strftime("%m/%d/%Y"),
            row.amount(),
            row.payee,
            row.category
        )
    })
}

fn camt(rows: &[Row]) -> Vec<u8> {
    let head = r#"<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt><Acct><Ccy>USD</Ccy></Acct>"#;
    joined(
        head,
        rows,
        "</Stmt></BkToCstmrStmt></Document>",
        |_, row| {
            let side = if row.cents < 0 { "DBIT" } else { "CRDT" };
            format!(
                "<Ntry><Amt Ccy=\"USD\">{}</Amt><CdtDbtInd>{side}</CdtDbtInd><Sts>BOOK</Sts>\
             <BookgDt><Dt>{}</Dt></BookgDt><AddtlNtryInf>{}</AddtlNtryInf></Ntry>\n",
                row.unsigned(),
                row.date,
                row.payee
            )
        },
    )
}

fn mt940(rows: &[Row]) -> Vec<u8> {
    let head = format!(
        ":20:1\n:25:1234\n:28C:1\n:60F:C{}USD0,00\n",
        rows[0].date.strftime("%y%m%d")
    );
    joined(&head, rows, "-\n", |_, row| {
        let side = if row.cents < 0 { 'D' } else { 'C' };
        format!(
            ":61:{}{side}{}NMSCNONREF\n:86:{}\n",
            row.date.strftime("%y%m%d"),
            row.unsigned().replace('.', ","),
            row.payee
        )
    })
}

fn xlsx(rows: &[Row]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let text = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let head = format!(
        "<worksheet><sheetData><row>{}</row>",
        ["Date", "Description", "Amount"].map(text).concat()
    );
    let sheet = joined(&head, rows, "</sheetData></worksheet>", |_, row| {
        format!(
            "<row>{}{}<c><v>{}</v></c></row>",
            text(&row.date.to_string()),
            text(&row.payee),
            row.amount()
        )
    });
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r" Type="{RELATION}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let book = format!(
        r#"<workbook xmlns:r="{RELATION}"><sheets><sheet name="Sheet" sheetId="1" r:id="r"/></sheets></workbook>"#
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        (
            "_rels/.rels",
            link("officeDocument", "xl/workbook.xml").into_bytes(),
        ),
        ("xl/workbook.xml", book.into_bytes()),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml").into_bytes(),
        ),
        ("xl/worksheets/sheet1.xml", sheet),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(&content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
