#include "client-stub/tools/report/page.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include "shared/map_svg/markup.hpp"

namespace tallyho::report {
namespace {

using map_svg::escaped;

constexpr std::string_view style_sheet = R"(
body { max-width: 1120px; margin: 32px auto; padding: 0 20px; background: #f7f4ec; color: #2b2f2a;
       font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 28px }
h1 span { padding: 3px 12px; border-radius: 14px; color: #fff; font-size: 14px;
          vertical-align: middle; white-space: nowrap; display: inline-block }
h2 { margin: 0 auto 0 0; font-size: 16px }
p { margin: 4px 0 }
small, dt, th, figure p, figcaption span { color: #666d65; font-size: 13px; font-weight: normal }
.passed { background: #2e7d46 }
.failed { background: #b5123e }
.incomplete { background: #9a5b00 }
.failure, .warning { margin: 10px 0; padding: 8px 14px; border-left: 4px solid #e08a00; background: #fff }
.failure { border-color: #b5123e }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px; margin-top: 20px }
figure { margin: 0; padding: 14px 16px; border: 1px solid #e2ddcf; border-radius: 8px; background: #fff }
.full { grid-column: 1 / -1 }
figcaption { display: flex; flex-wrap: wrap; gap: 0 14px; align-items: baseline; margin-bottom: 8px }
figure > svg { display: block; width: 100%; max-height: 760px }
.chart { margin: 0 20px 0 42px; container-type: inline-size }
.chart svg { display: block; overflow: visible }
@container (max-width: 440px) { .minor { display: none } }
text { fill: #666d65; font-size: 12px }
.grid { stroke: #e9e6dc }
.line { fill: none; stroke-linecap: round; stroke-linejoin: round; vector-effect: non-scaling-stroke }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 10px 16px; margin: 0 }
dd { margin: 0; font-weight: 600 }
.table { overflow-x: auto; white-space: nowrap }
table { width: 100%; margin-top: 8px; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 12px 3px 0; border-bottom: 1px solid #e9e6dc; text-align: left }
@media (max-width: 760px) {
  body { margin: 16px auto; padding: 0 10px }
  h1 { font-size: 22px }
  figure { grid-column: 1 / -1; padding: 12px 10px }
  figcaption h2 { width: 100% }
  dl { display: block }
  dl div { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 0 12px }
}
)";

std::string paragraphs(std::string_view kind, const std::vector<std::string>& texts) {
  std::string html;
  for (const std::string& text : texts)
    html += fmt::format("<p class=\"{}\">{}</p>\n", kind, escaped(text));
  return html;
}

struct Badge {
  std::string_view text;
  std::string_view style;
};

Badge badge_of(const Summary& summary) {
  if (!summary.failures.empty()) return {"failed", "failed"};
  if (summary.ending == Ending::completed) return {"passed", "passed"};
  return {summary.ending == Ending::cut_short ? "cut short" : "unfinished", "incomplete"};
}

std::string figure_list(const Summary& summary) {
  if (summary.figures.empty()) return "";
  std::string html;
  for (const auto& [name, value] : summary.figures)
    html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(name), escaped(value));
  return fmt::format("<figure class=\"full\"><dl>\n{}</dl></figure>\n", html);
}

}  // namespace

void Page::add(const Chart& chart, Width width) {
  if (seconds_ > 0) add_markup(draw_chart(chart, seconds_), width);
}

void Page::add_table(std::string_view title, const std::vector<std::vector<std::string>>& rows) {
  std::string html;
  for (const auto& row : rows) {
    const std::string_view tag = html.empty() ? "th" : "td";
    html += "<tr>";
    for (const std::string& cell : row) html += fmt::format("<{0}>{1}</{0}>", tag, escaped(cell));
    html += "</tr>\n";
  }
  add_markup(fmt::format("<h2>{}</h2><div class=\"table\"><table>\n{}</table></div>",
                         escaped(title), html));
}

void Page::add_markup(std::string_view markup, Width width) {
  body_ +=
      fmt::format("<figure{}>{}</figure>\n", width == Width::full ? " class=\"full\"" : "", markup);
}

std::string Page::html(const Summary& summary) const {
  std::string notes =
      paragraphs("failure", summary.failures) + paragraphs("warning", summary.warnings);
  if (summary.ending == Ending::unfinished)
    notes += paragraphs("warning", {"This run has no result: it is still going, or was killed."});
  const Badge badge = badge_of(summary);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}: {1}</title>
<style>{2}</style>
<h1>{0} <span class="{3}">{1}</span></h1>
<p>{4}</p>
<p>Started <time datetime="{5:%FT%TZ}">{5:%F %T} UTC</time></p>
{6}<main>
{7}{8}</main>
</html>
)",
                     escaped(title_), badge.text, style_sheet, badge.style,
                     escaped(summary.subtitle), fmt::gmtime(summary.started_at), notes,
                     figure_list(summary), body_);
}

}  // namespace tallyho::report
