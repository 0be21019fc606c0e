//! Plays through cpal: WASAPI on Windows, Core Audio on macOS, and elsewhere ALSA.

use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, Error, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::mixer::SharedMixer;

pub fn play(mixer: &SharedMixer) -> Result<(), String> {
    let device = cpal::default_host().default_output_device().ok_or("the system has none")?;
    play_on(&device, mixer).map_err(|cause| cause.to_string())
}

fn play_on(device: &Device, mixer: &SharedMixer) -> Result<(), Error> {
    let config = device.default_output_config()?;
    let (sender, failures) = mpsc::channel();
    let stream = match config.sample_format() {
        SampleFormat::I16 => open::<i16>(device, config.into(), mixer.clone(), sender),
        SampleFormat::I32 => open::<i32>(device, config.into(), mixer.clone(), sender),
        _ => open::<f32>(device, config.into(), mixer.clone(), sender),
    }?;
    stream.play()?;
    while !mixer.lock().is_closed {
        std::thread::sleep(Duration::from_millis(100));
        if let Ok(failure) = failures.try_recv() {
            return Err(failure);
        }
    }
    Ok(())
}

fn open<Sample: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mixer: SharedMixer,
    failures: Sender<Error>,
) -> Result<Stream, Error> {
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let mut frames = Vec::new();
    let fill = move |output: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        frames.resize(output.len() / channels, [0.0; 2]);
        mixer.lock().mix(&mut frames, rate);
        output.fill(Sample::EQUILIBRIUM);
        for (speakers, &[left, right]) in output.chunks_mut(channels).zip(&frames) {
            if let [first, second, ..] = speakers {
                *first = Sample::from_sample(left);
                *second = Sample::from_sample(right);
            } else {
                speakers[0] = Sample::from_sample((left + right) / 2.0);
            }
        }
    };
    let on_error = move |error: Error| {
        // The stream goes on after these.
        if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
            _ = failures.send(error);
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}
