-- Whoever typed UK meant the United Kingdom. A browser gives Ukrainian as uk, which stays.
UPDATE users SET locale = 'en-GB' WHERE locale = 'UK' OR LOWER(locale) IN ('en-uk', 'en_uk');
