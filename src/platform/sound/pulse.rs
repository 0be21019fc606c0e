//! Plays through PulseAudio's socket, which PipeWire serves too. It needs no system library.

use std::error::Error;
use std::io::{BufReader, Read};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, Command, CommandReply};

use super::mixer::SharedMixer;

const RATE: u32 = 48_000;
const BYTES_A_FRAME: u32 = 8;
const USUAL_LATENCY_MS: u32 = 50;
const PATIENCE: Duration = Duration::from_secs(10);

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn play(mixer: &SharedMixer) -> Result<(), String> {
    let path = pulseaudio::socket_path_from_env().ok_or("neither PulseAudio nor PipeWire is running")?;
    let socket = UnixStream::connect(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let mut server = Server { socket: BufReader::new(socket), version: protocol::MAX_VERSION };
    server.play(mixer).map_err(|cause| format!("PulseAudio: {cause}"))
}

struct Server {
    socket: BufReader<UnixStream>,
    /// Of the protocol.
    version: u16,
}

impl Server {
    fn play(&mut self, mixer: &SharedMixer) -> Outcome<()> {
        self.socket.get_ref().set_read_timeout(Some(PATIENCE))?;
        self.introduce()?;
        let stream: protocol::CreatePlaybackStreamReply = self.ask(&Command::CreatePlaybackStream(stream_wanted()))?;
        // A suspended device asks for nothing, for any length of time.
        self.socket.get_ref().set_read_timeout(None)?;
        let mut wanted_bytes = stream.requested_bytes;
        while !mixer.lock().is_closed {
            // In short pieces, so that the frame never waits long for the mixer.
            let mut frames = vec![[0.0; 2]; (wanted_bytes / BYTES_A_FRAME).min(512) as usize];
            if frames.is_empty() {
                wanted_bytes = wanted_bytes.saturating_add(self.await_request()?);
                continue;
            }
            mixer.lock().mix(&mut frames, RATE);
            let bytes: Vec<u8> = frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
            protocol::write_memblock(self.socket.get_mut(), stream.channel, &bytes, 0)?;
            wanted_bytes -= bytes.len() as u32;
        }
        Ok(())
    }

    fn introduce(&mut self) -> Outcome<()> {
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        // A server that trusts its own user still wants a cookie of the right length.
        let cookie = cookie.filter(|cookie| cookie.len() == 256).unwrap_or_else(|| vec![0; 256]);
        let greeting =
            protocol::AuthParams { version: self.version, supports_shm: false, supports_memfd: false, cookie };
        let reply: protocol::AuthReply = self.ask(&Command::Auth(greeting))?;
        self.version = self.version.min(reply.version);
        let mut properties = protocol::Props::new();
        properties.set(protocol::Prop::ApplicationName, c"pixelstep");
        self.ask::<protocol::SetClientNameReply>(&Command::SetClientName(properties))?;
        Ok(())
    }

    fn ask<Reply: CommandReply>(&mut self, command: &Command) -> Outcome<Reply> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version)?;
        loop {
            match protocol::read_reply_message(&mut &self.read_message()?[..], self.version) {
                Err(protocol::ProtocolError::UnexpectedCommand(_)) => {}
                reply => return Ok(reply?.1),
            }
        }
    }

    /// How many more bytes the server wants.
    fn await_request(&mut self) -> Outcome<u32> {
        loop {
            match protocol::read_command_message(&mut &self.read_message()?[..], self.version) {
                Ok((_, Command::Request(request))) => return Ok(request.length),
                Ok((_, Command::PlaybackStreamKilled(_))) => return Err("the server ended the stream".into()),
                _ => {}
            }
        }
    }

    /// Reads it whole, so that a message which is not understood does not garble the next.
    fn read_message(&mut self) -> Outcome<Vec<u8>> {
        let mut message = vec![0; protocol::DESCRIPTOR_SIZE];
        self.socket.read_exact(&mut message).map_err(|_| "the server does not answer")?;
        let length = protocol::read_descriptor(&mut &message[..])?.length;
        self.socket.by_ref().take(length.into()).read_to_end(&mut message)?;
        Ok(message)
    }
}

fn stream_wanted() -> protocol::PlaybackStreamParams {
    // PulseAudio's own library obeys this variable too.
    let latency_ms = std::env::var("PULSE_LATENCY_MSEC").ok().and_then(|text| text.parse().ok());
    let target_length = latency_ms.unwrap_or(USUAL_LATENCY_MS).clamp(5, 5000) * (RATE / 1000) * BYTES_A_FRAME;
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::MediaName, c"Game");
    protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec { format: protocol::SampleFormat::Float32Le, channels: 2, sample_rate: RATE },
        channel_map: protocol::ChannelMap::stereo(),
        buffer_attr: BufferAttr { target_length, ..BufferAttr::default() },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        props,
        ..Default::default()
    }
}
