mod accounts;
mod duplicates;
mod filing;
mod properties;
mod support;
mod transfers;
