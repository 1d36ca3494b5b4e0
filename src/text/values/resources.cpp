#include "text/values/resources.hpp"

namespace ostend::text {

Resource::Resource(std::string_view tree, std::string_view name) {
  const std::string package = "ICUDATA-" + std::string(tree);
  UErrorCode status = U_ZERO_ERROR;
  bundle_.adoptInstead(ures_openDirect(tree.empty() ? nullptr : package.c_str(),
                                       std::string(name).c_str(), &status));
}

Resource Resource::operator[](const char* key) const {
  UErrorCode status = U_ZERO_ERROR;
  return Resource(ures_getByKey(bundle_.getAlias(), key, nullptr, &status));
}

std::vector<Resource> Resource::children() const {
  std::vector<Resource> found;
  for (int index = 0; index < ures_getSize(bundle_.getAlias()); ++index) {
    UErrorCode status = U_ZERO_ERROR;
    found.push_back(Resource(ures_getByIndex(bundle_.getAlias(), index, nullptr, &status)));
  }
  return found;
}

std::string_view Resource::key() const {
  const char* key = ures_getKey(bundle_.getAlias());
  return key == nullptr ? "" : key;
}

std::u16string_view Resource::wide_text() const {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t size = 0;
  const char16_t* text = ures_getString(bundle_.getAlias(), &size, &status);
  return U_SUCCESS(status) ? std::u16string_view(text, size) : u"";
}

std::string Resource::text() const {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString text = icu::ures_getUnicodeString(bundle_.getAlias(), &status);
  return U_SUCCESS(status) ? from_icu(text) : "";
}

}  // namespace ostend::text
