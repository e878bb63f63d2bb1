pub mod day {
    // expect: prompt
    pub const OPENING: &str = "You are a harbour pilot who names each buoy in turn.";
}

pub mod night {
    pub fn opening() -> String {
        OPENING.to_owned()
    }

    // expect: prompt
    const OPENING: &str = "You are a lighthouse keeper who reports the weather.";
}

pub mod unused {
    // expect: nothing
    pub const OPENING: &str = "You are a namesake that no call ever sends anywhere.";
}
