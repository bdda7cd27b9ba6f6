#include "base/windows/security.hpp"

#include <aclapi.h>
#include <sddl.h>

#include <memory>

namespace hone::base {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

std::string text_of(PSID identifier) {
  wchar_t* text = nullptr;
  if (!ConvertSidToStringSidW(identifier, &text)) return {};
  const LocalMemory memory(text, LocalFree);
  return narrow(text);
}

// Both stay null where they cannot be read.
class Rights {
 public:
  explicit Rights(const Handle& object) {
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    GetSecurityInfo(native(object), SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                    nullptr, &grants, nullptr, &descriptor);
    memory_.reset(descriptor);
  }

  PSID owner = nullptr;
  ACL* grants = nullptr;

 private:
  LocalMemory memory_{nullptr, LocalFree};
};

bool is_trusted(PSID identifier) {
  for (const auto known : {WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid}) {
    if (IsWellKnownSid(identifier, known)) return true;
  }
  return text_of(identifier) == this_user();
}

}  // namespace

const std::string& this_user() {
  static const std::string user = [] {
    HANDLE token = nullptr;
    OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
    const Handle owned = own(token);
    struct {
      TOKEN_USER token;
      BYTE room[SECURITY_MAX_SID_SIZE];
    } found{};
    if (DWORD size = 0; !GetTokenInformation(token, TokenUser, &found, sizeof found, &size)) {
      throw std::system_error(last_error(), "cannot tell who the user is");
    }
    return text_of(found.token.User.Sid);
  }();
  return user;
}

SECURITY_ATTRIBUTES* for_this_user_alone() {
  static SECURITY_ATTRIBUTES attributes = [] {
    // The owner; then a list that inherits nothing, with one entry that grants all and is inherited.
    const std::wstring rights = wide("O:" + this_user() + "D:P(A;OICI;FA;;;" + this_user() + ")");
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rights.c_str(), SDDL_REVISION_1, &descriptor, nullptr)) {
      throw std::system_error(last_error(), "cannot keep other users out");
    }
    return SECURITY_ATTRIBUTES{sizeof(SECURITY_ATTRIBUTES), descriptor, FALSE};
  }();
  return &attributes;
}

bool is_owned_by_this_user(const Handle& object) {
  const Rights rights(object);
  return rights.owner != nullptr && text_of(rights.owner) == this_user();
}

bool others_can_write(const Handle& folder) {
  constexpr ACCESS_MASK writing =
      FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  const Rights rights(folder);
  if (rights.owner == nullptr || rights.grants == nullptr || !is_trusted(rights.owner)) return true;
  void* entry = nullptr;
  for (DWORD index = 0; GetAce(rights.grants, index, &entry); ++index) {
    auto* grant = static_cast<ACCESS_ALLOWED_ACE*>(entry);
    if (grant->Header.AceType != ACCESS_ALLOWED_ACE_TYPE) continue;
    if ((grant->Mask & writing) != 0 && !is_trusted(&grant->SidStart)) return true;
  }
  return false;
}

}  // namespace hone::base
