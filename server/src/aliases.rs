//! The names under which teams see each other. They are drawn, so they tell nothing of a team.

const ADJECTIVES: &str = "Amber Bold Brave Bright Brisk Calm Clever Copper Coral Crimson Daring \
    Eager Early Gentle Golden Hardy Indigo Jade Jolly Keen Kind Lively Lucky Merry Misty Nimble \
    Noble Patient Polar Quick Quiet Rapid Scarlet Silver Steady Sunny Swift Tidy Violet Wise";
const ANIMALS: &str = "Badger Beaver Bison Condor Crane Dolphin Eagle Falcon Finch Fox Gazelle \
    Gecko Heron Ibex Jaguar Kestrel Koala Lark Llama Lynx Marmot Marten Moose Narwhal Ocelot \
    Orca Osprey Otter Owl Panda Pelican Penguin Puffin Raven Robin Salmon Seal Tiger Walrus Wren";
/// After so many draws that were taken, an alias gets a number.
const PLAIN_DRAWS: u32 = 20;

/// Aliases without end, for a caller to take the first that is free.
pub fn draws() -> impl Iterator<Item = String> {
    (0..).map(|draw| {
        let number = if draw < PLAIN_DRAWS { String::new() } else { format!(" {draw}") };
        format!("{} {}{number}", one_of(ADJECTIVES), one_of(ANIMALS))
    })
}

fn one_of(words: &str) -> &str {
    let words = Vec::from_iter(words.split_whitespace());
    words[ares_files::fresh_seed() as usize % words.len()]
}
