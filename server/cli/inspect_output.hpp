#pragma once

#include "server/record/summary.hpp"

namespace tallyho::app {

void print_survey_json(const record::Survey& survey);
void print_survey(const record::Survey& survey);

}  // namespace tallyho::app
