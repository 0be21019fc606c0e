//! Decodes a WAV, Ogg Vorbis or MP3 file.

use std::io::{Cursor, ErrorKind};

use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{MpaReader, OggReader, WavReader};

use crate::files::Diagnostic;

/// Over 12 minutes of stereo at 44.1 kHz, in 128 MiB.
const MOST_SAMPLES: usize = 64 << 20;
const CUT_SHORT: &str = "it is cut short";

/// A whole sound of at least one frame. A frame is one sample of each channel.
pub struct Clip {
    pub samples: Vec<i16>,
    /// 1 or 2.
    pub channels: usize,
    /// Frames a second.
    pub rate: f64,
}

impl Clip {
    /// The error says why the file cannot be played.
    pub fn decode(bytes: &[u8]) -> Result<Clip, String> {
        if let Some(format) = foreign_format(bytes) {
            return Err(format!("it holds {format}"));
        }
        // A decoder that panics costs the sound, not the game.
        std::panic::catch_unwind(|| decode_packets(bytes)).unwrap_or_else(|_| Err("it is damaged".to_owned()))
    }

    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }
}

fn decode_packets(bytes: &[u8]) -> Result<Clip, String> {
    let stream = |source| MediaSourceStream::new(source, Default::default());
    let is_mp3 = !bytes.starts_with(b"RIFF") && !bytes.starts_with(b"OggS");
    let mut reader: Box<dyn FormatReader> = if is_mp3 {
        // If it could seek, it would guess the length of a file that gives none, and cut the sound to that.
        let source = stream(Box::new(ReadOnlySource::new(without_tags(bytes))));
        Box::new(MpaReader::try_new(source, Default::default()).map_err(|_| "it is damaged, or not WAV, Ogg or MP3")?)
    } else if bytes.starts_with(b"OggS") {
        Box::new(OggReader::try_new(stream(Box::new(Cursor::new(bytes))), Default::default()).map_err(explain)?)
    } else {
        let source = stream(Box::new(Cursor::new(plain_wav(bytes).ok_or(CUT_SHORT)?)));
        Box::new(WavReader::try_new(source, Default::default()).map_err(explain)?)
    };
    let track = reader.default_track(TrackType::Audio).ok_or("it holds no sound")?;
    let (track_id, promised_frames) = (track.id, track.num_frames.unwrap_or(0) as usize);
    let format = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or("it holds no sound")?;
    let rate = format.sample_rate.filter(|&rate| rate > 0).ok_or("its sample rate is 0")?;
    let channels = format.channels.as_ref().map_or(0, |channels| channels.count());
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels, not 1 or 2"));
    }
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(format, &Default::default()).map_err(explain)?;
    let (mut samples, mut decoded) = (Vec::new(), Vec::<i16>::new());
    while let Some(packet) = reader.next_packet().map_err(explain)? {
        if packet.track_id == track_id {
            decoder.decode(&packet).map_err(explain)?.copy_to_vec_interleaved(&mut decoded);
            if samples.len() + decoded.len() > MOST_SAMPLES {
                let seconds = format!("{} seconds", MOST_SAMPLES / channels / rate as usize);
                return Err(Diagnostic::over_limit("it is", &seconds).message().to_owned());
            }
            samples.extend_from_slice(&decoded);
        }
    }
    // An MP3 has no end mark, and encoders count its frames a little differently.
    if is_mp3 && samples.len() / channels < promised_frames / 10 * 9 {
        return Err(CUT_SHORT.to_owned());
    } else if let Some(frames) = adpcm_frames(bytes) {
        samples.truncate(frames.saturating_mul(channels));
    }
    samples.shrink_to_fit();
    let clip = Clip { samples, channels, rate: rate.into() };
    if clip.frames() == 0 { Err("it holds no sound".to_owned()) } else { Ok(clip) }
}

fn explain(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.to_owned(),
        Error::ResetRequired => "it is several Ogg files joined together".to_owned(),
        Error::Unsupported(what) => format!("it is of a kind that is not supported ({what})"),
        _ => format!("it is damaged ({error})"),
    }
}

/// Names the formats that often hide behind `.wav` or `.ogg`.
fn foreign_format(bytes: &[u8]) -> Option<&'static str> {
    let first_ogg_packet = bytes.get(28..).filter(|_| bytes.starts_with(b"OggS")).unwrap_or_default();
    match (bytes, first_ogg_packet, wav_chunk(bytes, b"fmt ").unwrap_or_default()) {
        (.., [0x55, 0, ..]) => Some("MP3 inside a WAV"),
        ([b'f', b'L', b'a', b'C', ..], ..) | (_, [0x7f, b'F', ..], _) => Some("FLAC"),
        ([b'F', b'O', b'R', b'M', ..], ..) => Some("AIFF"),
        (_, [b'O', b'p', b'u', b's', ..], _) => Some("Opus"),
        (.., [0x31, 0, ..]) => Some("GSM"),
        _ => None,
    }
}

/// An MP3 after its ID3 tags, whose pictures could pass for sound.
fn without_tags(mut bytes: &[u8]) -> &[u8] {
    while let Some(length) = bytes.strip_prefix(b"ID3").and_then(|header| header.get(3..7)) {
        let length = length.iter().fold(0, |length, &digit| length << 7 | usize::from(digit & 0x7f));
        bytes = bytes.get(10 + length..).unwrap_or_default();
    }
    bytes
}

/// A WAV's format and samples alone, as its other chunks and lengths are often more wrong than the decoder allows.
fn plain_wav(bytes: &[u8]) -> Option<Vec<u8>> {
    let format = wav_chunk(bytes, b"fmt ")?;
    let format = match format {
        // Whole numbers, decimals, A-law and µ-law, which need nothing past the first 16 bytes.
        [1 | 3 | 6 | 7, 0, ..] => &[format.get(..16)?, &[0, 0]].concat(),
        _ => format,
    };
    let chunk = |name: &[u8], contents: &[u8]| [name, &(contents.len() as u32).to_le_bytes(), contents].concat();
    let contents = [b"WAVE".to_vec(), chunk(b"fmt ", format), chunk(b"data", wav_chunk(bytes, b"data")?)];
    Some(chunk(b"RIFF", &contents.concat()))
}

/// A chunk's contents, if they are all there.
fn wav_chunk<'a>(bytes: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    /// A program that writes to a pipe cannot know the length, and gives at least this.
    const UNKNOWN_LENGTH: usize = 0x7fff_0000;
    let mut rest = bytes.strip_prefix(b"RIFF")?.get(8..)?;
    loop {
        let (length, contents) = (u32::from_le_bytes(*rest.get(4..)?.first_chunk()?) as usize, rest.get(8..)?);
        if rest.starts_with(name) {
            return if length >= UNKNOWN_LENGTH { Some(contents) } else { contents.get(..length) };
        }
        rest = contents.get(length.checked_next_multiple_of(2)?..)?;
    }
}

/// Whether it is a WAV in Microsoft's ADPCM, or in IMA's.
pub fn is_adpcm(bytes: &[u8]) -> bool {
    matches!(wav_chunk(bytes, b"fmt "), Some([0x02 | 0x11, 0, ..]))
}

/// The true length of an ADPCM WAV. Its last block is padded, which would be a gap in a loop.
fn adpcm_frames(bytes: &[u8]) -> Option<usize> {
    let frames = u32::from_le_bytes(*wav_chunk(bytes, b"fact")?.first_chunk()?);
    (is_adpcm(bytes) && frames > 0).then_some(frames as usize)
}
