//! Seeded random commands over several queues and threads, against a model that runs them one by one.
//!
//! Each command waits only for those that touch the same memory, so any dependency that the plugin drops can
//! change a result.

use fastrand::Rng;

use super::prelude::*;

cases![
    random_commands_match_the_model,
    random_commands_match_the_model_on_the_legacy_stream,
    random_commands_match_the_model_on_per_thread_streams: PerThread,
];

const WORDS: usize = 1024;
/// Even slots are buffers and odd ones are USM.
const SLOTS: usize = 6;

fn random_commands_match_the_model(t: &Test) -> Outcome {
    check(t, t.context(), t.devices(), t.program(), &[0, PROFILING, OUT_OF_ORDER, OUT_OF_ORDER | PROFILING])
}

fn random_commands_match_the_model_on_the_legacy_stream(t: &Test) -> Outcome {
    t.needs_syclone()?;
    check(t, t.context(), t.devices(), t.program(), &[0, OUT_OF_ORDER, DEFAULT_STREAM, DEFAULT_STREAM])
}

fn random_commands_match_the_model_on_per_thread_streams(t: &Test) -> Outcome {
    random_commands_match_the_model_on_the_legacy_stream(t)
}

enum Memory {
    Buffer(Mem),
    Usm(Array),
}

impl Memory {
    fn argument(&self) -> &dyn Argument {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Usm(array) => array,
        }
    }
}

/// A command, and the number of its queue.
type Access = (Event, usize);

struct Slot {
    memory: Memory,
    model: Vec<u32>,
    writer: Option<Access>,
    readers: Vec<Access>,
}

/// What is done to a slot.
enum Command {
    Append(u32),
    Fill(u32),
    Upload(Array),
    Download(Array),
    CombineWith(usize),
    CopyFrom(usize),
}

struct Graph<'a> {
    program: &'a Program,
    /// Each with whether it is in order.
    queues: Vec<(Queue, bool)>,
    slots: Vec<Slot>,
    /// Where a download goes, and what it must find.
    downloads: Vec<(Array, Vec<u32>)>,
}

impl Graph<'_> {
    fn enqueue(&self, queue: &impl Enqueue, slot: usize, command: &Command) -> Result<Event> {
        use Memory::{Buffer, Usm};
        const BYTES: usize = WORDS * 4;
        let memory = &self.slots[slot].memory;
        let launch = |name, other: &dyn Argument| {
            queue.launch(&self.program.kernel(name, &[memory.argument(), other])?, WORDS)
        };
        match (command, memory) {
            (Command::Append(digit), _) => launch("append", digit),
            (Command::CombineWith(other), _) => launch("combine", self.slots[*other].memory.argument()),
            (Command::Fill(value), Buffer(buffer)) => {
                queue.fill_buffer((buffer, 4), &value.to_ne_bytes(), BYTES / 2)
            }
            (Command::Fill(value), Usm(array)) => queue.memset(array.at(1), *value as i32, BYTES / 2),
            (Command::Upload(host), Buffer(buffer)) => queue.write((buffer, 0), host, BYTES),
            (Command::Upload(host), Usm(array)) => queue.copy(array, host, BYTES),
            (Command::Download(host), Buffer(buffer)) => queue.read(host, (buffer, 0), BYTES),
            (Command::Download(host), Usm(array)) => queue.copy(host, array, BYTES),
            (Command::CopyFrom(other), _) => match (memory, &self.slots[*other].memory) {
                (Buffer(to), Buffer(from)) => queue.copy_buffer((to, 0), (from, 0), BYTES / 2),
                (Usm(to), Usm(from)) => queue.copy(to, from, BYTES / 2),
                _ => unreachable!("copies stay within a kind"),
            },
        }
    }

    fn apply_to_model(&mut self, slot: usize, command: Command) {
        let mut model = std::mem::take(&mut self.slots[slot].model);
        match command {
            Command::Append(digit) => {
                model.iter_mut().for_each(|word| *word = word.wrapping_mul(10).wrapping_add(digit))
            }
            Command::Fill(value) => model[1..][..WORDS / 2].fill(value),
            Command::Upload(host) => model = host.to_vec(),
            Command::Download(host) => self.downloads.push((host, model.clone())),
            Command::CombineWith(other) => {
                let pairs = model.iter_mut().zip(&self.slots[other].model);
                pairs.for_each(|(word, other)| *word = word.wrapping_mul(31).wrapping_add(*other));
            }
            Command::CopyFrom(other) => {
                model[..WORDS / 2].copy_from_slice(&self.slots[other].model[..WORDS / 2])
            }
        }
        self.slots[slot].model = model;
    }

    fn submit(&mut self, random: &mut Rng, slot: usize, command: Command, hold: Option<&Event>) -> Result {
        let (read, written) = match command {
            Command::Download(_) => (Some(slot), None),
            Command::CombineWith(other) | Command::CopyFrom(other) => (Some(other), Some(slot)),
            _ => (None, Some(slot)),
        };
        let index = random.usize(..self.queues.len());
        let (queue, in_order) = &self.queues[index];
        let writers = read.iter().chain(&written).flat_map(|&slot| &self.slots[slot].writer);
        let hazards = writers.chain(written.iter().flat_map(|&slot| &self.slots[slot].readers));
        let waits = hazards.filter(|(_, queue)| !(*in_order && *queue == index)).map(|(event, _)| event);
        let waits: Vec<_> = waits.chain(hold).collect();
        let route = random.u8(..16);
        let enqueue = || match route {
            0 if !waits.is_empty() => {
                queue.after(waits.clone()).barrier().and_then(|_| self.enqueue(queue, slot, &command))
            }
            1 if !waits.is_empty() => {
                self.enqueue(&queue.after([&queue.after(waits.clone()).marker()?]), slot, &command)
            }
            _ => self.enqueue(&queue.after(waits.clone()), slot, &command),
        };
        let event = if random.u8(..8) == 0 { on_another_thread(enqueue) } else { enqueue() }?;
        if let Some(slot) = read {
            self.slots[slot].readers.push((event.clone(), index));
        }
        if let Some(slot) = written {
            self.slots[slot].readers.clear();
            self.slots[slot].writer = Some((event, index));
        }
        self.apply_to_model(slot, command);
        Ok(())
    }
}

/// Runs several graphs, with a queue for each of `flags` on each device.
pub fn check(
    t: &Test,
    context: &Context,
    devices: &[Device],
    program: &Program,
    flags: &[pi_queue_properties],
) -> Outcome {
    (0..4).try_for_each(|seed| check_one(t, context, devices, program, flags, seed))
}

fn check_one(
    t: &Test,
    context: &Context,
    devices: &[Device],
    program: &Program,
    flags: &[pi_queue_properties],
    seed: u64,
) -> Outcome {
    let mut graph = Graph { program, queues: Vec::new(), slots: Vec::new(), downloads: Vec::new() };
    for (device, &flags) in devices.iter().flat_map(|device| flags.iter().map(move |flags| (device, flags))) {
        graph
            .queues
            .push((context.queue(device, flags)?, flags == DEFAULT_STREAM || flags & OUT_OF_ORDER == 0));
    }
    // Only host memory is within reach of every device's kernels.
    let kind = if devices.len() == 1 { Usm::Device } else { Usm::Host };
    for slot in 0..SLOTS {
        let memory = match slot % 2 {
            0 => Memory::Buffer(context.buffer(WORDS * 4)?),
            _ => Memory::Usm(context.array(kind, &devices[0], WORDS)?),
        };
        graph.slots.push(Slot { memory, model: Vec::new(), writer: None, readers: Vec::new() });
    }

    let random = &mut Rng::with_seed(seed);
    let host = |random: &mut Rng| {
        let words: Vec<_> = (0..WORDS).map(|_| random.u32(..)).collect();
        let pinned = || context.array(Usm::Host, &devices[0], WORDS).inspect(|array| array.assign(&words));
        if random.bool() { pinned() } else { Ok(Array::pageable(&words)) }
    };
    // A plugin may block in a free, so uploads come from memory that is never freed.
    let upload =
        |seed| Command::Upload(Array::pageable(&bytemuck::pod_collect_to_vec(&noise(WORDS * 4, seed))));
    (0..SLOTS).try_for_each(|slot| graph.submit(random, slot, upload(slot as u64), None))?;

    let mut hold: Option<Event> = None;
    for step in 0..300 {
        let slot = random.usize(..SLOTS);
        let command = match random.u8(..12) {
            0..3 => Command::Append(step),
            3..6 => Command::CombineWith((slot + random.usize(1..SLOTS)) % SLOTS),
            6 => Command::CopyFrom((slot + 2) % SLOTS),
            7 => Command::Fill(u32::from_ne_bytes([random.u8(..); 4])),
            8 => upload(random.u64(..)),
            _ => Command::Download(host(random)?),
        };
        // Now and then a user event dams the work up, so that it runs all at once.
        let new_hold = (t.has_user_events() && hold.is_none() && random.u8(..25) == 0)
            .then(|| context.user_event())
            .transpose()?;
        graph.submit(random, slot, command, new_hold.as_ref())?;
        hold = hold.or(new_hold);
        if let Some(user) = hold.take_if(|_| random.u8(..15) == 0 || step == 299) {
            user.set_status(PI_EVENT_COMPLETE)?;
        }
    }
    for slot in 0..SLOTS {
        let download = Command::Download(host(random)?);
        graph.submit(random, slot, download, None)?;
    }
    graph.queues.iter().try_for_each(|(queue, _)| queue.finish())?;
    for (index, (found, expected)) in graph.downloads.iter().enumerate() {
        assert_same!(found.to_vec(), expected, "seed {seed}, download {index}");
    }
    Ok(())
}
