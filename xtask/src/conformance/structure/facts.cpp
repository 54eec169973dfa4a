// A plugin for clang that prints the functions, calls and local declarations of every file that it
// reads, a line each: the kind, the first offset, one past the start of the last token, and the path.
//
// Only what is written in a file counts, be it in a macro's argument. What a macro's body makes does
// not. The kinds `inactive` and `macro` give the lines that `#if` skips and the uses of macros.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace {

struct Printer {
  SourceManager &sources;

  // The place in a file where the token is written, which is invalid if a macro's body has it.
  SourceLocation written(SourceLocation place) const {
    while (place.isMacroID()) {
      if (!sources.isMacroArgExpansion(place)) return {};
      place = sources.getImmediateSpellingLoc(place);
    }
    return place;
  }

  void print(const char *kind, SourceLocation first, SourceLocation last) const {
    if (first.isInvalid() || last.isInvalid()) return;
    auto [file, start] = sources.getDecomposedLoc(first);
    auto [other, end] = sources.getDecomposedLoc(last);
    auto entry = sources.getFileEntryRefForID(file);
    if (!entry || file != other) return;
    llvm::outs() << kind << ' ' << start << ' ' << end + 1 << ' ' << entry->getName() << '\n';
  }
};

struct Directives : PPCallbacks, Printer {
  explicit Directives(SourceManager &sources) : Printer{sources} {}

  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    // A header that is read again may skip what it compiled before.
    FileID file = sources.getFileID(range.getBegin());
    auto entry = sources.getFileEntryRefForID(file);
    if (entry && sources.translateFile(*entry) == file)
      print("inactive", range.getBegin(), range.getEnd().getLocWithOffset(-1));
  }

  void MacroExpands(const Token &, const MacroDefinition &, SourceRange range,
                    const MacroArgs *) override {
    SourceLocation name = written(range.getBegin()), close = written(range.getEnd());
    if (name.isValid()) return print("macro", name, close.isValid() ? close : name);
    // In `ALIAS(x)`, a macro gave the name of the one that takes the arguments.
    print("macro", sources.getFileLoc(range.getBegin()), close);
  }
};

struct Facts : ASTConsumer, RecursiveASTVisitor<Facts>, Printer {
  explicit Facts(SourceManager &sources) : Printer{sources} {}

  void HandleTranslationUnit(ASTContext &context) override { TraverseAST(context); }

  bool VisitFunctionDecl(FunctionDecl *function) {
    if (function->doesThisDeclarationHaveABody() && !function->isDefaulted() && function->getBody())
      print("function", written(function->getLocation()), written(function->getBody()->getEndLoc()));
    return true;
  }

  bool VisitNamedDecl(NamedDecl *declaration) {
    bool is_kind = isa<VarDecl, BindingDecl, TypedefNameDecl>(declaration) &&
                   !isa<ParmVarDecl, DecompositionDecl>(declaration);
    if (is_kind && declaration->getIdentifier() &&
        declaration->getLexicalDeclContext()->isFunctionOrMethod())
      print("local", written(declaration->getLocation()), written(declaration->getLocation()));
    return true;
  }

  bool VisitCallExpr(CallExpr *call) {
    auto *overloaded = dyn_cast<CXXOperatorCallExpr>(call);
    if (overloaded ? overloaded->getOperator() != OO_Call : isa<UserDefinedLiteral>(call))
      return true;
    // A conversion that is not written ends where its operand does.
    auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreImplicit());
    if (member && member->getMemberLoc().isInvalid()) return true;
    return print_call(call, call->getRParenLoc());
  }

  // `T(x)` is written as a call is.
  bool VisitCXXFunctionalCastExpr(CXXFunctionalCastExpr *cast) {
    return print_call(cast, cast->getRParenLoc());
  }
  bool VisitCXXTemporaryObjectExpr(CXXTemporaryObjectExpr *object) {
    return print_call(object, object->getParenOrBraceRange().getEnd());
  }
  bool VisitCXXUnresolvedConstructExpr(CXXUnresolvedConstructExpr *object) {
    return print_call(object, object->getRParenLoc());
  }
  bool VisitCXXScalarValueInitExpr(CXXScalarValueInitExpr *value) {
    return !value->getTypeSourceInfo() || print_call(value, value->getRParenLoc());
  }

  // So are built-ins that have nodes of their own, such as `__is_same(A, B)` and `as_uint(x)`.
  bool VisitExpr(Expr *expression) {
    bool is_built_in = isa<TypeTraitExpr, ArrayTypeTraitExpr, AtomicExpr, BuiltinBitCastExpr,
                           SourceLocExpr, OffsetOfExpr, VAArgExpr, AsTypeExpr>(expression);
    return !is_built_in || print_call(expression, expression->getEndLoc());
  }

  bool print_call(Expr *call, SourceLocation close) {
    close = written(close);
    if (close.isValid() && *sources.getCharacterData(close) == ')')
      print("call", sources.getFileLoc(call->getBeginLoc()), close);
    return true;
  }
};

struct Action : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    SourceManager &sources = compiler.getSourceManager();
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<Directives>(sources));
    return std::make_unique<Facts>(sources);
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddAfterMainAction; }
};

FrontendPluginRegistry::Add<Action> registration("facts", "prints functions, calls and locals");

}  // namespace
