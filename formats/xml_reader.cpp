#include "formats/xml_reader.hpp"

#include <libxml/parser.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string taken(xmlChar* text) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> owner(text, xmlFree);
  return text ? std::string(trim(reinterpret_cast<const char*>(text))) : "";
}

bool is_named(const xmlChar* name, std::string_view wanted) {
  return lower(reinterpret_cast<const char*>(name)) == wanted;
}

}  // namespace

std::vector<XmlElement> XmlElement::all(std::string_view name) const {
  std::vector<XmlElement> found;
  for (xmlNode* child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
    if (is_named(child->name, name)) found.push_back({child});
  return found;
}

XmlElement XmlElement::operator/(std::string_view name) const {
  const auto found = all(name);
  return found.empty() ? XmlElement() : found.front();
}

std::string XmlElement::attribute(std::string_view name) const {
  for (const xmlAttr* one = node ? node->properties : nullptr; one; one = one->next)
    if (is_named(one->name, name)) return taken(xmlGetProp(node, one->name));
  return "";
}

std::string XmlElement::text() const { return node ? taken(xmlNodeGetContent(node)) : ""; }

XmlDocument parse_xml(const fs::path& file) {
  std::string bytes(without_bom(read_file(file)));
  bytes.erase(0, bytes.find_first_not_of(" \t\r\n"));  // XML allows nothing before its declaration
  const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(xmlNewParserCtxt(),
                                                                            xmlFreeParserCtxt);
  XmlDocument document(xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(bytes.size()), nullptr,
                                         nullptr, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
                       xmlFreeDoc);
  if (document) return document;
  const xmlError* error = xmlCtxtGetLastError(parser.get());
  throw InputError("{}:{}: {}; the file must be XML", display_path(file), error ? error->line : 1,
                   trim(error && error->message ? error->message : "it is empty"));
}

}  // namespace pond
