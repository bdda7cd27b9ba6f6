#include "base/worker.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/platform.hpp"

namespace hone::base {
namespace {

// A packet is one of these letters, then each field with a zero byte after it.
enum Kind : char { request = 'r', note = 'n', answer = 'a' };

constexpr std::size_t max_field = 4096;

void send_packet(Channel& channel, Kind kind, const Message& message) {
  std::string packet(1, kind);
  for (const std::string& field : message) packet.append(field, 0, std::min(field.find('\0'), max_field)) += '\0';
  try {
    channel.send(packet);
  } catch (const ChannelError&) {
    return;  // the other side is gone, which the next read shows
  }
}

// Nothing once the other side is gone.
std::optional<Kind> receive_packet(Channel& channel, Message& message) try {
  const std::string packet = channel.receive();
  message.clear();
  for (std::size_t at = 1; at < packet.size();) at += message.emplace_back(&packet[at]).size() + 1;
  return static_cast<Kind>(packet[0]);
} catch (const ChannelError&) {
  return std::nullopt;
}

}  // namespace

void Worker::start() {
  platform::WorkerProcess process = platform::start_worker([&](Channel& parent) {
    const auto send_note = [&](const Message& progress) { send_packet(parent, note, progress); };
    for (Message message; receive_packet(parent, message);) send_packet(parent, answer, handler_(message, send_note));
  });
  process_ = process.id;
  channel_ = std::move(process.channel);
}

void Worker::send(const Message& message, std::chrono::duration<double> timeout) {
  if (!channel_) start();
  send_packet(*channel_, request, message);
  is_busy_ = true;
  sent_ = std::chrono::steady_clock::now();
  timeout_ = timeout;
  earlier_steps_ = {};
}

std::string Worker::stop() {
  if (!channel_) return {};
  std::string ending = platform::end_worker(process_);
  channel_.reset();
  return ending;
}

void Worker::wait_for_any(std::span<Worker* const> workers) {
  std::vector<const Handle*> handles;
  double seconds = 60;
  for (const Worker* worker : workers) {
    if (!worker->is_busy_) continue;
    handles.push_back(&worker->channel_->handle());
    seconds = std::clamp((worker->earlier_steps_ + worker->timeout_ - worker->elapsed()).count(), 0.0, seconds);
  }
  if (!handles.empty()) wait_for_input(handles, std::chrono::milliseconds(static_cast<int>(seconds * 1000) + 1));
}

std::optional<Worker::Reply> Worker::take_reply() {
  if (!is_busy_) return std::nullopt;
  for (const Handle* const own[] = {&channel_->handle()}; wait_for_input(own, {}).front();) {
    const std::optional<Kind> kind = receive_packet(*channel_, latest_);
    if (kind == answer) return finish({});
    if (kind && times_each_step_) earlier_steps_ = elapsed();
    if (kind) continue;
    return finish(stop());
  }
  if (elapsed() < earlier_steps_ + timeout_) return std::nullopt;
  stop();
  char seconds[32];
  std::snprintf(seconds, sizeof seconds, "%g", timeout_.count());
  Reply reply = finish(std::string("timed out after ") + seconds + " s");
  reply.timed_out = true;
  return reply;
}

Worker::Reply Worker::ask(const Message& message, std::chrono::duration<double> timeout) {
  send(message, timeout);
  Worker* const self[] = {this};
  std::optional<Reply> reply;
  while (!(reply = take_reply())) wait_for_any(self);
  return std::move(*reply);
}

Worker::Reply Worker::finish(std::string accident) {
  is_busy_ = false;
  return {std::exchange(latest_, {}), std::move(accident), elapsed().count()};
}

}  // namespace hone::base
