// Reading a package's XML. Names match in any letter case.
#pragma once

#include <libxml/tree.h>

#include <memory>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace pond {

// An element, or the lack of one, whose children and attributes are all missing.
struct XmlElement {
  xmlNode* node = nullptr;

  explicit operator bool() const { return node != nullptr; }

  std::vector<XmlElement> all(std::string_view name) const;
  XmlElement operator/(std::string_view name) const;  // the first of those
  std::string attribute(std::string_view name) const;
  std::string text() const;
  long line() const { return xmlGetLineNo(node); }
};

using XmlDocument = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;

XmlDocument parse_xml(const fs::path& file);

}  // namespace pond
