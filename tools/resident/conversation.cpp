#include "tools/resident/conversation.hpp"

#include <map>
#include <set>

#include "base/service.hpp"
#include "tools/resident/wire.hpp"

namespace hone::resident {
namespace {

using frontend::GlslOutput;
using frontend::SourceFile;

enum class FromHelper : char { started, include, output, exhausted };
enum class Found : char { nothing, new_file, known_file, error };

std::string look_up(Decoder& question, frontend::Sources& sources, std::set<const SourceFile*>& sent) {
  const auto name = question.take<std::string>();
  const auto includer = question.take<std::string>();
  const IncludeRequest request{name, includer, question.take<bool>()};
  const SourceFile* file = nullptr;
  try {
    file = sources.find(request);
  } catch (const std::exception& error) {
    return encode(Found::error, std::string_view(error.what()));
  }
  if (file == nullptr) return encode(Found::nothing);
  return sent.insert(file).second ? encode(Found::new_file, *file) : encode(Found::known_file, file->name);
}

class CallersSources final : public frontend::Sources {
 public:
  CallersSources(base::Channel& caller, SourceFile main) : caller_(caller), main_(add(std::move(main))) {}

  [[nodiscard]] const SourceFile& main() const override { return *main_; }

  const SourceFile* find(const IncludeRequest& request) override {
    try {
      caller_.send(encode(FromHelper::include, request.name, request.includer, request.quoted));
      Decoder reply(caller_.receive());
      switch (reply.take<Found>()) {
        case Found::new_file: return add(reply.take<SourceFile>());
        case Found::known_file: return &files_.at(reply.take<std::string>());
        case Found::error: throw std::runtime_error(reply.take<std::string>());
        default: return nullptr;
      }
    } catch (const base::ChannelError&) {
      base::end_service();  // an exception would pass for a fault of the include
    }
  }

 private:
  const SourceFile* add(SourceFile file) {
    std::string name = file.name;
    return &files_.emplace(std::move(name), std::move(file)).first->second;
  }

  base::Channel& caller_;
  std::map<std::string, SourceFile> files_;
  const SourceFile* main_;
};

}  // namespace

GlslOutput ask(base::Channel& helper, const Budget& budget, const frontend::GlslRequest& request,
               frontend::Sources& sources, const std::function<void()>& on_started) {
  helper.send(encode(budget.factor, request, sources.main()));
  std::set<const SourceFile*> sent = {&sources.main()};
  for (;;) {
    Decoder message(helper.receive());
    switch (message.take<FromHelper>()) {
      case FromHelper::started: on_started(); break;
      case FromHelper::include: helper.send(look_up(message, sources, sent)); break;
      case FromHelper::output: return message.take<GlslOutput>();
      case FromHelper::exhausted: return frontend::failure(sources, message.take<std::string>());
      default: throw base::ChannelError("the message is of no known kind");
    }
  }
}

void answer(base::Channel& caller, RunGlslang run) {
  Decoder message(caller.receive());
  caller.send(encode(FromHelper::started));
  const Budget budget{message.take<double>()};
  const auto request = message.take<frontend::GlslRequest>();
  CallersSources sources(caller, message.take<SourceFile>());
  base::LastWords last_words = budget.errors();
  for (std::string* words : {&last_words.out_of_stack, &last_words.out_of_memory, &last_words.out_of_time}) {
    *words = base::Channel::frame(encode(FromHelper::exhausted, *words));
  }
  last_words.destination = &caller.handle();
  caller.send(encode(FromHelper::output, run_within(budget, std::move(last_words), run, request, sources)));
}

}  // namespace hone::resident
