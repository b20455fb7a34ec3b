//! Generic containers, formatting, wide integers and unwinding, for rustc to turn into IR.
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::fmt::Write;

pub fn commonest(text: &str, limit: usize) -> String {
    let mut counts: HashMap<String, u64> = HashMap::new();
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let mut table = String::new();
    for (word, count) in ranked.iter().take(limit) {
        writeln!(table, "{word:>20} {:.3}", *count as f64 / text.len() as f64).unwrap();
    }
    table
}

pub fn distances(edges: &[(u32, u32, u64)], start: u32) -> BTreeMap<u32, u128> {
    let mut best = BTreeMap::from([(start, 0u128)]);
    let mut open = BinaryHeap::from([(std::cmp::Reverse(0u128), start)]);
    while let Some((std::cmp::Reverse(far), node)) = open.pop() {
        for &(_, to, length) in edges.iter().filter(|edge| edge.0 == node) {
            let further = far + u128::from(length) * u128::from(length);
            if best.get(&to).is_none_or(|&known| further < known) {
                best.insert(to, further);
                open.push((std::cmp::Reverse(further), to));
            }
        }
    }
    best.remove(&start);
    best
}

pub fn medians(samples: &[f32], window: usize) -> std::thread::Result<Vec<f32>> {
    std::panic::catch_unwind(|| {
        let mut recent = VecDeque::new();
        samples
            .iter()
            .map(|&sample| {
                recent.push_back(sample);
                if recent.len() > window {
                    recent.pop_front();
                }
                let mut sorted: Vec<f32> = recent.iter().copied().collect();
                sorted.sort_unstable_by(f32::total_cmp);
                sorted[sorted.len() / 2]
            })
            .collect()
    })
}
