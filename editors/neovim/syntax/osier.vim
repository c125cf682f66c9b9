" Colours by form. The language server refines these by what each name means.
if exists("b:current_syntax") | finish | endif

syntax keyword osierKeyword as break comptime const continue defer dyn else extern fn for if impl
syntax keyword osierKeyword import in let loop match move mut pub return self static trait type
syntax keyword osierKeyword unsafe var where while
syntax match osierKeyword /\<\(record\|union\|linear\|export\|test\|from\)\ze [A-Za-z"*]/
syntax keyword osierBoolean true false
syntax match osierType /\<\(\u\w*\|[iu]\(8\|16\|32\|64\)\|f32\|f64\|bool\|char\|str\)\>/
syntax match osierNumber /\<\d\w*\(\.\d\w*\)\=/
syntax match osierAttribute /@\l\w*/
syntax match osierCharacter /b\='\([^'\\]\|\\.[^']*\)'/
syntax region osierString start=/b\="/ skip=/\\./ end=/"/
syntax region osierString start=/\<b\=r\z(#*\)"/ end=/"\z1/
syntax region osierString start=/\<f"/ skip=/\\./ end=/"/ contains=osierBraces,osierHole
syntax region osierHole matchgroup=Special start=/{/ end=/}/ contained contains=TOP
syntax match osierBraces /{{/ contained
syntax match osierComment "//.*"
syntax region osierBlockComment start="/\*" end="\*/" contains=osierBlockComment

highlight default link osierKeyword Keyword
highlight default link osierBoolean Boolean
highlight default link osierType Type
highlight default link osierNumber Number
highlight default link osierAttribute PreProc
highlight default link osierCharacter Character
highlight default link osierString String
highlight default link osierBraces SpecialChar
highlight default link osierComment Comment
highlight default link osierBlockComment Comment

let b:current_syntax = "osier"
