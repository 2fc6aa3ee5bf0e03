//! One cell of a column of rolls or chances, as people and spreadsheets spell it.

use crate::base::words::is_digits;
use crate::table::machine::ProbabilityError;
use crate::table::{Range, TableError, TypedChance};

/// No roll or chance is longer: two numbers of 39 digits, and a word between them.
const MAX_LENGTH: usize = 100;

/// The cell in the spelling that a typed chance has.
pub fn normalised(cell: &str) -> String {
    let narrow = |c| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let cell: String = cell.trim().chars().map(narrow).collect();
    let cell = if cell.contains(['>', '→']) {
        cell.replace("->", "-").replace('→', "-")
    } else {
        cell
    };
    let cell =
        cell.strip_suffix(['.', ')', ':']).filter(|rest| is_digit_last(rest)).unwrap_or(&cell);
    let is_grouped =
        cell.split(' ').all(is_digits) && cell.split(' ').skip(1).all(|g| g.len() == 3);
    // "5,6" may be a decimal, which only its column can tell.
    let run = || run_of_faces(cell).filter(|_| parts(cell).is_none());
    if is_grouped {
        cell.replace(' ', "")
    } else {
        without_exponent(cell).or_else(run).unwrap_or_else(|| cell.to_owned())
    }
}

/// The ranges of a rising list of rolls: `5,6`, `1, 3-4`, `5 or 6`.
pub fn faces(cell: &str) -> Option<Vec<Range>> {
    const BETWEEN: [&str; 8] = ["&", " or ", " and ", " ou ", " et ", " oder ", " und ", " o "];
    if cell.len() > MAX_LENGTH || !cell.contains([',', '&', ' ']) {
        return None;
    }
    let list = BETWEEN.iter().fold(cell.to_owned(), |list, word| list.replace(word, ","));
    let pieces = list.contains(',').then(|| list.split(','))?;
    // "1,000" and "2,500" are thousands.
    let is_grouped = parts(cell).is_some_and(|(whole, rest)| rest.len() == 3 && whole.len() < 2);
    let ranges: Vec<Range> = pieces.map(|piece| piece.parse().ok()).collect::<Option<_>>()?;
    let is_last_of_d100 = |range: &Range| range.bounds().0 == 99;
    let has_decimals = cell.ends_with(",00") && !ranges.iter().any(is_last_of_d100);
    let rise = ranges.is_sorted_by(|a, b| a.bounds().1 < b.bounds().0);
    (rise && !is_grouped && !has_decimals).then_some(ranges)
}

/// A list of rolls with no gap in it, as one range.
pub fn run_of_faces(cell: &str) -> Option<String> {
    let faces = faces(cell)?;
    let has_no_gap = faces.windows(2).all(|pair| pair[0].bounds().1 + 1 == pair[1].bounds().0);
    let run = Range::between(faces.first()?.low()?, faces.last()?.high()?)?;
    has_no_gap.then(|| run.to_string())
}

fn is_digit_last(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit() || c == '+')
}

/// `2.5E-01` as `0.25`. The point is moved in the text, so that no digit changes.
fn without_exponent(cell: &str) -> Option<String> {
    let (mantissa, exponent) = cell.split_once(['e', 'E'])?;
    let (whole, decimals) = parts(mantissa)?;
    let exponent = exponent.parse::<i8>().ok()?;
    let zeros = "0".repeat(exponent.unsigned_abs().into());
    let digits = format!("{zeros}{whole}{decimals}{zeros}");
    let point = (zeros.len() + whole.len()).checked_add_signed(exponent.into())?;
    let (whole, decimals) = digits.split_at_checked(point)?;
    let text = format!("{:0>1}.{}", whole.trim_start_matches('0'), decimals.trim_end_matches('0'));
    Some(text.trim_end_matches('.').to_owned())
}

/// The digits either side of the decimal point or comma, if the cell is a bare number.
pub fn parts(cell: &str) -> Option<(&str, &str)> {
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let is_number = [whole, decimals].iter().all(|part| part.is_empty() || is_digits(part));
    (is_number && whole.len() + decimals.len() > 0).then_some((whole, decimals))
}

/// Roughly how large a bare number is: enough to choose a reading, never used as a chance.
pub fn size(cell: &str) -> Option<f64> {
    parts(cell).and_then(|(whole, decimals)| format!("0{whole}.{decimals}0").parse().ok())
}

/// [`size`], for a cell that may be a percentage.
pub fn share(cell: &str) -> Option<f64> {
    size(cell.trim_end_matches([' ', '%']))
}

/// The rolls in a normalised cell, where a spreadsheet may have written 3 as `3.0`.
pub fn range(cell: &str) -> Result<Range, TableError> {
    match (run_of_faces(cell), parts(cell)) {
        (Some(run), _) => run.parse(),
        (None, Some((whole, "0" | "00"))) => whole.parse(),
        _ => cell.parse(),
    }
}

/// Whether a normalised cell is a range of rolls and could be nothing else: `1-4`, `10+`.
pub fn is_span(cell: &str) -> bool {
    cell.parse::<i64>().is_err()
        && matches!(cell.parse::<Range>(), Ok(_) | Err(TableError::BackwardRange(_)))
}

/// Whether a normalised cell says for itself that it is a chance: `25%`, `1/4`, `x3`.
pub fn is_explicit(cell: &str) -> bool {
    !cell.is_empty() && parts(cell).is_none() && cell.parse::<TypedChance>().is_ok()
}

/// Whether the cell was meant as a roll or a chance, even if it is a faulty one.
pub fn is_numeric(cell: &str) -> bool {
    // None has two long words. This spares most results the many spellings that are tried below.
    let words = cell.split(|c: char| !c.is_alphabetic());
    let is_prose = || words.filter(|word| word.chars().count() > 4).nth(1).is_some();
    if cell.len() > MAX_LENGTH || !cell.contains(char::is_numeric) || is_prose() {
        return false;
    }
    let cell = normalised(cell);
    let is_chance = || match cell.parse::<TypedChance>() {
        Err(TableError::UnreadableChance(_) | TableError::UnreadableWeight(_)) => false,
        Err(TableError::Probability(ProbabilityError::Negative(_))) => {
            !cell.contains(char::is_alphabetic)
        }
        _ => true,
    };
    parts(&cell).is_some()
        || is_span(&cell)
        || is_chance()
        || is_date(&cell)
        || faces(&cell).is_some()
}

/// `3-Jan`, `Nov-20`, `03. Jan`, `1/3/2025` or `2025-01-03 00:00:00`.
pub fn is_date(cell: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec \
                          mär mrz mai okt dez janv févr mars avr juin juil août sept déc ene abr ago dic";

    let day = cell.split_once(':').map_or(cell, |(start, _)| {
        start.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches([' ', 'T'])
    });
    let is_month = |part: &str| MONTHS.split(' ').any(|month| month == part.to_lowercase());
    let parts = day.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty()).take(4);
    match parts.collect::<Vec<_>>()[..] {
        [a, b] => (is_month(a) && is_digits(b)) || (is_digits(a) && is_month(b)),
        [a, b, c] => is_digits(a) && is_digits(c) && (is_month(b) || (is_digits(b) && b.len() < 3)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreadsheet_spellings_are_undone_exactly() {
        for (cell, typed) in [
            ("2.5E-01", "0.25"),
            ("1.2E+02", "120"),
            ("3E+00", "3"),
            ("１２％", "12%"),
            ("1\u{a0}000", "1000"),
            ("4.", "4"),
        ] {
            assert_eq!(normalised(cell), typed);
        }
    }

    #[test]
    fn dates_are_told_from_ranges_and_fractions() {
        for date in ["3-Jan", "Nov-20", "03. Okt", "1/3/2025", "2025-01-03 00:00:00"] {
            assert!(is_date(date), "{date}");
        }
        for other in ["1-3", "1/3", "3 or less", "1.000.000", "2 mages"] {
            assert!(!is_date(other), "{other}");
        }
    }
}
