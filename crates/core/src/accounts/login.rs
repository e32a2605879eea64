//! Email addresses and passwords, however they were typed.

use crate::{Error, Result};
use unicode_normalization::UnicodeNormalization;

/// An email address as it is stored and compared.
pub fn normal_email(typed: &str) -> Result<String> {
    let email = typed.trim().nfc().collect::<String>().to_lowercase();
    let has_both_sides = email.rsplit_once('@').is_some_and(|(local, host)| !local.is_empty() && !host.is_empty());
    if !has_both_sides || email.len() > 254 || email.contains(|sign: char| sign.is_whitespace() || sign.is_control()) {
        return Err(Error::bad_request("the email address must look like name@example.org"));
    }
    Ok(email)
}

/// A password as it is hashed: the same whichever way a keyboard composes its accents.
pub fn normal_password(typed: &str) -> String {
    typed.nfc().collect()
}

pub fn check_new_password(password: &str) -> Result<()> {
    if !(8..=1024).contains(&password.chars().count()) {
        return Err(Error::bad_request("the password must have from 8 to 1024 characters"));
    }
    Ok(())
}
