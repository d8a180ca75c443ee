use statements::clean_payee;

#[test]
fn one_merchant_gets_one_name() {
    for (text, name) in [
        (
            "POS DEBIT 0412 ORCHARD MARKET #221 SALEM OR",
            "Orchard Market",
        ),
        (
            "PURCHASE AUTHORIZED ON 05/14 ORCHARD MARKET 0087 SALEM OR CARD 1234",
            "Orchard Market",
        ),
        ("SQ *COPPER POT CAFE", "Copper Pot Cafe"),
        ("PAYPAL *YARNSHOP 4029357733", "Yarnshop"),
        (
            "CARD PAYMENT TO HEATHER NURSERY ON 04-07-2026",
            "Heather Nursery",
        ),
        ("LANTERN BOOKS CD 1417 14JAN26", "Lantern Books"),
        ("CARTE 14/01 BOULANGERIE ÉTOILE", "Boulangerie Étoile"),
        ("BOOKHOUSE*2K4LM81Q2", "Bookhouse"),
        (
            "SEPA Incasso Naam: Lantern Books Omschrijving: 4471",
            "Lantern Books",
        ),
        ("UPI/DR/412345678901/COPPER POT/pot@bank", "Copper Pot"),
        ("ＡＴＭ　港町", "ATM 港町"),
        ("7-ELEVEN 30412", "7-Eleven"),
        ("STUDIO 54", "Studio 54"),
        ("MARLOW'S B&B", "Marlow's B&B"),
        ("iFixBikes", "iFixBikes"),
        ("DIRECT DEBIT", "Direct Debit"),
        ("123456", "123456"),
        ("", ""),
    ] {
        assert_eq!(clean_payee(text), name);
    }
}
