//! A fair order for the sizes of several types.

/// Every list of numbers from 0 up to their `limits`, once each and by increasing total.
pub fn combinations(limits: Vec<usize>) -> impl Iterator<Item = Vec<usize>> + Send {
    std::iter::successors(Some(vec![0; limits.len()]), move |steps| following(steps, &limits))
}

/// The next numbers within `limits` that have the same total, or else the first with one more.
fn following(steps: &[usize], limits: &[usize]) -> Option<Vec<usize>> {
    let mut next = steps.to_vec();
    let mut spare = 0;
    let raised = (0..next.len()).find(|&at| {
        let can_rise = spare > 0 && next[at] < limits[at];
        if !can_rise {
            spare += std::mem::take(&mut next[at]);
        }
        can_rise
    });
    match raised {
        Some(at) => (next[at], spare) = (next[at] + 1, spare - 1),
        None => spare += 1,
    }
    for at in 0..raised.unwrap_or(next.len()) {
        next[at] = spare.min(limits[at]);
        spare -= next[at];
    }
    (spare == 0).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_combination_comes_once_by_increasing_total() {
        let limits = [2, 0, 3, 1];
        let all: Vec<Vec<usize>> = combinations(limits.to_vec()).collect();
        assert!(all.is_sorted_by_key(|it| it.iter().sum::<usize>()));
        assert!(
            all.iter().all(|it| std::iter::zip(it, limits).all(|(step, limit)| *step <= limit))
        );
        assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), 3 * 4 * 2);
        assert_eq!(all.len(), 3 * 4 * 2);
    }
}
