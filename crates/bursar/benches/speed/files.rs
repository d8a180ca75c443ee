//! Writes transactions as a bank statement, in each format.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::generated::Transaction;

pub type Writer = fn(&[Transaction]) -> Vec<u8>;

pub const FORMATS: [(&str, Writer); 6] = [
    ("CSV", csv),
    ("XLSX", xlsx),
    ("OFX", ofx),
    ("QIF", qif),
    ("CAMT.053", camt),
    ("MT940", mt940),
];

pub fn csv(rows: &[Transaction]) -> Vec<u8> {
    let mut text = String::from("Date,Description,Category,Amount\n");
    for row in rows {
        let amount = row.amount();
        text += &format!("{},{},{},{amount}\n", row.date, row.payee, row.category);
    }
    text.into_bytes()
}

fn ofx(rows: &[Transaction]) -> Vec<u8> {
    let mut text = String::from(
        "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD\n\
         <BANKACCTFROM><ACCTID>1234<ACCTTYPE>CHECKING</BANKACCTFROM><BANKTRANLIST>\n",
    );
    for (index, row) in rows.iter().enumerate() {
        let date = row.date.strftime("%Y%m%d");
        let amount = row.amount();
        let payee = &row.payee;
        text += &format!(
            "<STMTTRN><TRNTYPE>OTHER<DTPOSTED>{date}<TRNAMT>{amount}\
             <FITID>{index}<NAME>{payee}</STMTTRN>\n"
        );
    }
    text += "</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>";
    text.into_bytes()
}

fn qif(rows: &[Transaction]) -> Vec<u8> {
    let mut text = String::from("!Type:Bank\n");
    for row in rows {
        let date = row.date.strftime("%m/%d/%Y");
        let amount = row.amount();
        text += &format!("D{date}\nT{amount}\nP{}\nL{}\n^\n", row.payee, row.category);
    }
    text.into_bytes()
}

fn camt(rows: &[Transaction]) -> Vec<u8> {
    let mut text = String::from(
        "<Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:camt.053.001.02\">\
         <BkToCstmrStmt><Stmt><Acct><Ccy>USD</Ccy></Acct>",
    );
    for row in rows {
        let side = if row.cents < 0 { "DBIT" } else { "CRDT" };
        let amount = row.unsigned_amount();
        text += &format!(
            "<Ntry><Amt Ccy=\"USD\">{amount}</Amt><CdtDbtInd>{side}</CdtDbtInd><Sts>BOOK</Sts>\
             <BookgDt><Dt>{}</Dt></BookgDt><AddtlNtryInf>{}</AddtlNtryInf></Ntry>\n",
            row.date, row.payee
        );
    }
    text += "</Stmt></BkToCstmrStmt></Document>";
    text.into_bytes()
}

fn mt940(rows: &[Transaction]) -> Vec<u8> {
    let first_day = rows[0].date.strftime("%y%m%d");
    let mut text = format!(":20:1\n:25:1234\n:28C:1\n:60F:C{first_day}USD0,00\n");
    for row in rows {
        let date = row.date.strftime("%y%m%d");
        let side = if row.cents < 0 { 'D' } else { 'C' };
        let amount = row.unsigned_amount().replace('.', ",");
        text += &format!(":61:{date}{side}{amount}NMSCNONREF\n:86:{}\n", row.payee);
    }
    text += "-\n";
    text.into_bytes()
}

const XLSX_RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn xlsx(rows: &[Transaction]) -> Vec<u8> {
    let workbook = format!(
        "<workbook xmlns:r=\"{XLSX_RELATIONS}\">\
         <sheets><sheet name=\"Sheet\" sheetId=\"1\" r:id=\"r\"/></sheets></workbook>"
    );
    let link_to_workbook = xlsx_link("officeDocument", "xl/workbook.xml");
    let link_to_sheet = xlsx_link("worksheet", "worksheets/sheet1.xml");
    let parts = [
        ("_rels/.rels", link_to_workbook),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", link_to_sheet),
        ("xl/worksheets/sheet1.xml", xlsx_sheet(rows)),
    ];
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let options = SimpleFileOptions::default();
        archive.start_file(name, options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn xlsx_link(kind: &str, target: &str) -> String {
    format!(
        "<Relationships>\
         <Relationship Id=\"r\" Type=\"{XLSX_RELATIONS}/{kind}\" Target=\"{target}\"/>\
         </Relationships>"
    )
}

fn xlsx_sheet(rows: &[Transaction]) -> String {
    let text_cell = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let header = ["Date", "Description", "Amount"].map(text_cell).concat();
    let mut sheet = format!("<worksheet><sheetData><row>{header}</row>");
    for row in rows {
        let date = text_cell(&row.date.to_string());
        let payee = text_cell(&row.payee);
        sheet += &format!("<row>{date}{payee}<c><v>{}</v></c></row>", row.amount());
    }
    sheet + "</sheetData></worksheet>"
}
