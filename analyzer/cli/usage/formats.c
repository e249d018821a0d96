#include "cli/usage/formats.h"

#include "explain/html/project_page.h"

static const Format formats[] = {
    {"text", text_write_findings, .write_sites = text_write_sites, .fixes = FIXES_HINTED},
    {"json", json_write_findings, .write_sites = json_write_sites, .fixes = FIXES_LISTED},
    {"sarif", .write_findings = sarif_write, .fixes = FIXES_CHECKED},
    {"github", .write_findings = github_write},
    {"gitlab", .write_findings = gitlab_write},
    {"markdown", .write_findings = markdown_write},
    {"html", html_write, .needs_facts = true},
};

const Format *format_at(uint32_t index) { return index < COUNT_OF(formats) ? &formats[index] : NULL; }
