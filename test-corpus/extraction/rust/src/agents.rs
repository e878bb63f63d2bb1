pub struct Job {
    pub brief: String,
    pub attempts: u8,
}

pub fn run(job: &Job) -> Message {
    Message { role: Role::System, content: job.brief.clone() }
}
